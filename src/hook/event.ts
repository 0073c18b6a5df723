import * as v from "valibot";
import { HOOK_EVENTS } from "../config/hook-settings.ts";
import { Failure } from "../model/failure.ts";

const Replacement = v.object({
  old_string: v.string(),
  new_string: v.string(),
  replace_all: v.optional(v.boolean()),
});

const HookEvent = v.object({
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
  tool_input: v.nullish(
    v.object({
      file_path: v.optional(v.string()),
      content: v.optional(v.string()),
      ...v.partial(Replacement).entries,
      edits: v.optional(v.array(Replacement)),
    }),
  ),
});
export type HookEvent = v.InferOutput<typeof HookEvent>;

/**
 * Undefined for an event that notyet does not handle: other clients read the same settings and send
 * their own.
 */
export function parseEvent(input: string): HookEvent | undefined {
  let value: unknown;
  try {
    value = JSON.parse(input);
  } catch {
    // The parser's message would quote the input, which may hold a secret.
    throw new Failure(
      "hook-input",
      input.trim() ? "standard input is not valid JSON" : "standard input is empty",
    );
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Failure("hook-input", "standard input is not a JSON object");
  const { hook_event_name: name, tool_name: tool } = value as Record<string, unknown>;
  if (typeof name !== "string" || !Object.hasOwn(HOOK_EVENTS, name)) return undefined;
  if (typeof tool === "string" && !HOOK_EVENTS.PreToolUse.matcher.split("|").includes(tool))
    return undefined;
  const result = v.safeParse(HookEvent, value);
  if (!result.success)
    throw new Failure(
      "hook-input",
      `the ${name} event has no valid \`${v.getDotPath(result.issues[0])}\``,
    );
  return result.output;
}
