import * as v from "valibot";
import type { Output } from "../contract.ts";
import { editOf } from "../edits.ts";
import type { EventKind, HookEvent, Reply } from "../events.ts";
import { answering, Name, PLAIN_STOP, parsed, Text } from "../payloads.ts";

const Payload = v.object({
  session_id: Name,
  cwd: Name,
  prompt: Text,
  prompt_response: Text,
  stop_hook_active: v.optional(v.boolean()),
  tool_input: v.optional(
    v.object({ file_path: Text, content: Text, old_string: Text, new_string: Text }),
    {},
  ),
});

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  const { hook_event_name: name, tool_name: tool = "replace" } = input;
  const isKnown = /^(?:SessionStart|(?:Before|After)(?:Agent|Tool))$/.test(String(name));
  if (!isKnown || (tool !== "replace" && tool !== "write_file")) return undefined;
  const payload = parsed(Payload, name, input);
  const common = { conversation: payload.session_id, cwd: payload.cwd };
  if (name === "SessionStart") return { ...common, kind: "session-start", isMidTurn: false };
  if (name === "BeforeAgent")
    return { ...common, kind: "prompt", text: payload.prompt ?? "", isFromUser: true };
  if (name === "AfterAgent")
    return {
      ...common,
      ...PLAIN_STOP,
      isFirstOfTurn: !payload.stop_hook_active,
      lastMessage: payload.prompt_response ?? "",
    };
  const { file_path: path, content, old_string: old, new_string: fresh } = payload.tool_input;
  const kind = name === "BeforeTool" ? "before-edit" : "after-edit";
  return { ...common, kind, isPlanning: false, files: editOf(path, content, [{ old, fresh }]) };
}

/** A denial after an edit would replace its result. */
export function outputOf(
  { block, tellUser, tellAgent }: Reply,
  kind: EventKind | undefined,
): Output {
  const [hookEventName, additionalContext] =
    kind === "after-edit" ? ["AfterTool", block] : ["SessionStart", tellAgent];
  return answering({
    ...(block && kind !== "after-edit"
      ? { decision: kind === "stop" ? "block" : "deny", reason: block }
      : {}),
    systemMessage: tellUser,
    hookSpecificOutput: additionalContext ? { hookEventName, additionalContext } : undefined,
  });
}
