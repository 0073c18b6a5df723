import * as v from "valibot";
import { parsed } from "../payloads.ts";
import { EDIT_TOOLS, HOOK_EVENTS } from "./names.ts";

const Replacement = v.object({
  old_string: v.string(),
  new_string: v.string(),
  replace_all: v.optional(v.boolean()),
});

const ToolInput = v.object({
  file_path: v.optional(v.string()),
  content: v.optional(v.string()),
  ...v.partial(Replacement).entries,
  edits: v.optional(v.array(Replacement)),
});

const Payload = v.object({
  hook_event_name: v.picklist(Object.keys(HOOK_EVENTS) as (keyof typeof HOOK_EVENTS)[]),
  session_id: v.pipe(v.string(), v.nonEmpty()),
  cwd: v.pipe(v.string(), v.nonEmpty()),
  source: v.nullish(v.string()),
  prompt: v.nullish(v.string()),
  permission_mode: v.nullish(v.string()),
  stop_hook_active: v.nullish(v.boolean()),
  last_assistant_message: v.nullish(v.string()),
  background_tasks: v.nullish(
    v.array(v.object({ type: v.nullish(v.string()), status: v.nullish(v.string()) })),
  ),
  agent_type: v.nullish(v.string()),
  file_path: v.nullish(v.string()),
  tool_name: v.nullish(v.string()),
  tool_input: v.nullish(ToolInput),
});
export type Payload = v.InferOutput<typeof Payload>;

/**
 * Undefined for an event that notyet does not handle: other clients read the same settings and send
 * their own.
 */
export function parsePayload(input: Record<string, unknown>): Payload | undefined {
  const { hook_event_name: name, tool_name: tool } = input;
  if (typeof name !== "string" || !Object.hasOwn(HOOK_EVENTS, name)) return undefined;
  if (typeof tool === "string" && !EDIT_TOOLS.includes(tool)) return undefined;
  return parsed(Payload, name, input);
}
