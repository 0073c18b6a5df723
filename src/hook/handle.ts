import type { Client, Output } from "../clients/contract.ts";
import type { HookEvent, Reply } from "../clients/events.ts";
import { describeFailure } from "../model/failure.ts";
import { contextOf } from "./context.ts";
import { parseInput } from "./input.ts";
import { notice } from "./reply.ts";

async function answer(client: Client, event: HookEvent): Promise<Reply> {
  switch (event.kind) {
    case "session-start":
      return (await import("./events/on-prompt.ts")).onSessionStart(contextOf(client, event));
    case "prompt":
      return (await import("./events/on-prompt.ts")).onPrompt(contextOf(client, event));
    case "before-edit":
      return (await import("./events/on-edit.ts")).onBeforeEdit(contextOf(client, event));
    case "after-edit":
      return (await import("./events/on-edit.ts")).onAfterEdit(contextOf(client, event));
    case "stop":
      return (await import("./events/on-stop.ts")).onStop(contextOf(client, event));
    case "subagent-stop":
      return (await import("./events/on-stop.ts")).onSubagentStop(contextOf(client, event));
    case "settings-change":
      return (await import("./events/on-settings.ts")).onSettingsChange(contextOf(client, event));
  }
}

/** Answers one event. A failure of notyet's own is told to the user and never holds the agent. */
export async function handleHook(
  client: Client,
  readInput: () => Promise<string>,
): Promise<Output> {
  const protocol = await client.protocol();
  let event: HookEvent | undefined;
  try {
    const input = await readInput();
    event = process.env.NOTYET === "off" ? undefined : protocol.eventOf(parseInput(input));
    return protocol.outputOf(event ? await answer(client, event) : {}, event?.kind);
  } catch (error) {
    const { plain } = await import("../report/plain.ts");
    const cause = plain(describeFailure(error));
    const reply = notice([`FAILED, so nothing was checked and this is NOT VERIFIED: ${cause}`]);
    return protocol.outputOf(reply, event?.kind);
  }
}
