import type { Client, Output } from "../clients/contract.ts";
import type { HookEvent, Reply, Stop } from "../clients/events.ts";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import { describeFailure } from "../model/failure.ts";
import { plainRepoAt } from "../system/git/repo.ts";
import { takeStatusAhead } from "../system/git/status.ts";
import { parseInput } from "./input.ts";
import { notice } from "./reply.ts";

/** Git takes as long as all the rest of an idle stop, so it works while that loads. */
async function answerStop(client: Client, event: Stop): Promise<Reply> {
  const repo = plainRepoAt(event.cwd);
  const status = repo && takeStatusAhead(repo.root);
  const { onStop } = await import("./events/on-stop.ts");
  const { contextOf } = await import("./context.ts");
  return onStop(contextOf(client, event), status);
}

async function answer(client: Client, event: HookEvent): Promise<Reply> {
  if (event.kind === "stop") return answerStop(client, event);
  const { contextOf } = await import("./context.ts");
  switch (event.kind) {
    case "session-start":
      return (await import("./events/on-prompt.ts")).onSessionStart(contextOf(client, event));
    case "prompt":
      return (await import("./events/on-prompt.ts")).onPrompt(contextOf(client, event));
    case "before-edit":
      return (await import("./events/on-edit.ts")).onBeforeEdit(contextOf(client, event));
    case "after-edit":
      return (await import("./events/on-edit.ts")).onAfterEdit(contextOf(client, event));
    case "subagent-stop":
      return (await import("./events/on-stop.ts")).onSubagentStop(contextOf(client, event));
    case "settings-change":
      return (await import("./events/on-settings.ts")).onSettingsChange(contextOf(client, event));
  }
}

/** Answers one event. A failure of notyet's own is told to the user and never holds the agent. */
export async function handleHook(
  named: Client,
  readInput: () => Promise<string>,
  isPlugin = false,
): Promise<Output> {
  let client = named;
  let event: HookEvent | undefined;
  let reply: Reply = {};
  try {
    const input = await readInput();
    const payload = process.env.NOTYET === "off" ? {} : parseInput(input);
    if (named === DEFAULT_CLIENT)
      client = CLIENTS.find((one) => one.isSenderOf?.(payload)) ?? named;
    event = (await client.protocol()).eventOf(payload);
    const isSpare =
      event &&
      (isPlugin || client !== named) &&
      (await (await import("./spare.ts")).isSpareCall(client, event));
    if (event && !isSpare) reply = await answer(client, event);
  } catch (error) {
    const { plain } = await import("../report/plain.ts");
    const cause = plain(describeFailure(error));
    reply = notice([`FAILED, so nothing was checked and this is NOT VERIFIED: ${cause}`]);
  }
  return (await client.protocol()).outputOf(reply, event?.kind);
}
