import * as v from "valibot";
import type { Output } from "../contract.ts";
import { editsOfPatch } from "../edits.ts";
import type { EventKind, HookEvent, Reply } from "../events.ts";
import { answering, Name, PLAIN_STOP, parsed, Text } from "../payloads.ts";

const Payload = v.object({
  session_id: Name,
  cwd: Name,
  source: Text,
  prompt: Text,
  permission_mode: Text,
  agent_id: v.nullish(v.string()),
  stop_hook_active: v.nullish(v.boolean()),
  last_assistant_message: v.nullish(v.string()),
  tool_input: v.optional(v.object({ command: v.string() })),
});

const KINDS: Record<string, Exclude<EventKind, "subagent-stop" | "settings-change">> = {
  SessionStart: "session-start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-edit",
  PostToolUse: "after-edit",
  Stop: "stop",
};

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  const { hook_event_name: name, tool_name: tool = "apply_patch" } = input;
  const kind = Object.hasOwn(KINDS, String(name)) ? KINDS[String(name)] : undefined;
  if (!kind || tool !== "apply_patch") return undefined;
  const payload = parsed(Payload, name, input);
  const common = { conversation: payload.session_id, cwd: payload.cwd };
  const isPlanning = payload.permission_mode === "plan";
  if (kind === "session-start") return { ...common, kind, isMidTurn: payload.source === "compact" };
  if (kind === "prompt")
    return { ...common, kind, text: payload.prompt ?? "", isFromUser: !payload.agent_id };
  if (kind !== "stop")
    return { ...common, kind, isPlanning, files: editsOfPatch(payload.tool_input?.command ?? "") };
  const lastMessage = payload.last_assistant_message ?? "";
  return {
    ...common,
    ...PLAIN_STOP,
    isPlanning,
    lastMessage,
    isFirstOfTurn: !payload.stop_hook_active,
  };
}

/** An unknown key spoils a stop's answer, and a block after an edit would replace its result. */
export function outputOf(
  { block, tellUser, tellAgent }: Reply,
  kind: EventKind | undefined,
): Output {
  const hookEventName = Object.keys(KINDS).find((name) => KINDS[name] === kind);
  const context = kind === "after-edit" ? block : tellAgent;
  const specific =
    kind === "before-edit" && block
      ? { permissionDecision: "deny", permissionDecisionReason: block }
      : context && { additionalContext: context };
  return answering({
    ...(kind === "stop" && block ? { decision: "block", reason: block } : {}),
    systemMessage: tellUser,
    hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined,
  });
}
