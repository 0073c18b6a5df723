import { describeFailure } from "../model/failure.ts";
import { type Context, contextOf } from "./context.ts";
import { type HookEvent, parseEvent } from "./event.ts";
import { encode, notice, type Output, type Reply } from "./reply.ts";

const HANDLERS: Record<
  HookEvent["hook_event_name"],
  () => Promise<(context: Context) => Promise<Reply>>
> = {
  SessionStart: async () => (await import("./on-prompt.ts")).onSessionStart,
  UserPromptSubmit: async () => (await import("./on-prompt.ts")).onPrompt,
  PreToolUse: async () => (await import("./on-edit.ts")).onBeforeEdit,
  PostToolUse: async () => (await import("./on-edit.ts")).onAfterEdit,
  Stop: async () => (await import("./on-stop.ts")).onStop,
  SubagentStop: async () => (await import("./on-stop.ts")).onSubagentStop,
  ConfigChange: async () => (await import("./on-config-change.ts")).onConfigChange,
};

/** Answers one event. A failure of notyet's own is told to the user and never holds the agent. */
export async function handleHook(readInput: () => Promise<string>): Promise<Output> {
  let event: HookEvent | undefined;
  try {
    const input = await readInput();
    event = process.env.NOTYET === "off" ? undefined : parseEvent(input);
    const reply = event ? await (await HANDLERS[event.hook_event_name]())(contextOf(event)) : {};
    return encode(event?.hook_event_name, reply);
  } catch (error) {
    const { plain } = await import("../report/plain.ts");
    return encode(
      event?.hook_event_name,
      notice([
        `FAILED, so nothing was checked and this is NOT VERIFIED: ${plain(describeFailure(error))}`,
      ]),
    );
  }
}
