import * as v from "valibot";
import type { Output } from "../contract.ts";
import { editOf, editsOfPatch } from "../edits.ts";
import type { EventKind, FileEdit, HookEvent, Reply } from "../events.ts";
import { answering, Name, PLAIN_STOP, parsed, Text } from "../payloads.ts";

const Arguments = v.object({
  path: Text,
  file_text: Text,
  old_str: Text,
  new_str: Text,
  input: Text,
  patch: Text,
});
const Payload = v.object({
  session_id: Name,
  cwd: Name,
  prompt: Text,
  parent_agent_id: Text,
  stop_hook_active: v.optional(v.boolean()),
  // Some models edit with a patch, which is the tool's whole input.
  tool_input: v.optional(v.union([v.string(), Arguments]), ""),
});

function filesOf(given: v.InferOutput<typeof Payload>["tool_input"]): FileEdit[] {
  if (typeof given === "string") return editsOfPatch(given);
  const { path, file_text: content, old_str: old, new_str: fresh, input, patch } = given;
  return [...editOf(path, content, [{ old, fresh }]), ...editsOfPatch(input ?? patch ?? "")];
}

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  const { hook_event_name: name, tool_name: tool = "Edit" } = input;
  const isKnown = /^(?:SessionStart|UserPromptSubmit|(?:Pre|Post)ToolUse|Stop)$/.test(String(name));
  if (!isKnown || !/^(?:Write|Edit|apply_patch)$/.test(String(tool))) return undefined;
  const payload = parsed(Payload, name, input);
  const common = { conversation: payload.parent_agent_id ?? payload.session_id, cwd: payload.cwd };
  const edit = { ...common, isPlanning: false, files: filesOf(payload.tool_input) };
  if (name === "PreToolUse") return { ...edit, kind: "before-edit" };
  // A subagent has a session of its own, but its work is checked when the main agent stops.
  if (payload.parent_agent_id) return undefined;
  if (name === "PostToolUse") return { ...edit, kind: "after-edit" };
  if (name === "SessionStart") return { ...common, kind: "session-start", isMidTurn: false };
  if (name === "Stop")
    return { ...common, ...PLAIN_STOP, isFirstOfTurn: !payload.stop_hook_active };
  return { ...common, kind: "prompt", text: payload.prompt ?? "", isFromUser: true };
}

function answerOf({ block, tellAgent }: Reply, kind: EventKind | undefined): object {
  if (block && kind === "stop") return { decision: "block", reason: block };
  if (block && kind === "before-edit")
    return { permissionDecision: "deny", permissionDecisionReason: block };
  return { additionalContext: block ?? tellAgent };
}

/** Any exit code but 0 before a tool denies it. */
export function outputOf(reply: Reply, kind: EventKind | undefined): Output {
  return answering(
    reply.tellUser ? { type: "progress", message: reply.tellUser } : {},
    answerOf(reply, kind),
  );
}
