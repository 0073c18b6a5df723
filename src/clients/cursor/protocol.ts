import * as v from "valibot";
import type { Output } from "../contract.ts";
import { editOf } from "../edits.ts";
import type { EventKind, HookEvent, Reply } from "../events.ts";
import { answering, Name, PLAIN_STOP, parsed, Text } from "../payloads.ts";

const Payload = v.object({
  conversation_id: Name,
  workspace_roots: v.tupleWithRest([Name], v.string()),
  prompt: Text,
  status: Text,
  loop_count: v.optional(v.number(), 0),
  tool_input: v.optional(
    v.object({
      file_path: Text,
      path: Text,
      content: Text,
      contents: Text,
      old_string: Text,
      new_string: Text,
    }),
    {},
  ),
});

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  const { hook_event_name: name, tool_name: tool = "Write" } = input;
  const isKnown = /^(?:sessionStart|beforeSubmitPrompt|(?:pre|post)ToolUse|stop)$/.test(
    String(name),
  );
  if (!isKnown || !/^(?:Write|Edit|StrReplace)$/.test(String(tool))) return undefined;
  const payload = parsed(Payload, name, input);
  const common = { conversation: payload.conversation_id, cwd: payload.workspace_roots[0] };
  if (name === "sessionStart") return { ...common, kind: "session-start", isMidTurn: false };
  if (name === "beforeSubmitPrompt")
    return { ...common, kind: "prompt", text: payload.prompt ?? "", isFromUser: true };
  // A turn that the user broke off stays open for the next stop.
  if (name === "stop")
    return (payload.status ?? "completed") === "completed"
      ? { ...common, ...PLAIN_STOP, isFirstOfTurn: payload.loop_count === 0 }
      : undefined;
  const {
    file_path,
    path,
    content,
    contents,
    old_string: old,
    new_string: fresh,
  } = payload.tool_input;
  const kind = name === "preToolUse" ? "before-edit" : "after-edit";
  return {
    ...common,
    kind,
    isPlanning: false,
    files: editOf(file_path ?? path, content ?? contents, [{ old, fresh }]),
  };
}

/** A stop's answer has no field for the user, so its notice goes to the hooks' log. */
export function outputOf(
  { block, tellUser, tellAgent }: Reply,
  kind: EventKind | undefined,
): Output {
  if (kind === "prompt") return answering({ continue: true, user_message: tellUser });
  if (kind === "before-edit")
    return answering({ permission: block && "deny", agent_message: block, user_message: tellUser });
  const answer =
    kind === "stop" ? { followup_message: block } : { additional_context: block ?? tellAgent };
  return { ...answering(answer), stderr: tellUser ? `${tellUser}\n` : "" };
}
