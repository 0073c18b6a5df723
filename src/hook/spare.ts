import { workingGateFiles } from "../change/gate-files.ts";
import type { Client } from "../clients/contract.ts";
import type { HookEvent } from "../clients/events.ts";
import { Failure } from "../model/failure.ts";
import { contextOf } from "./context.ts";
import { Session, sessionRecord } from "./session/record.ts";

/**
 * For a call through the plugin, or through another client's settings: whether the client's own
 * registration answers this event too.
 */
export async function isSpareCall(client: Client, event: HookEvent): Promise<boolean> {
  try {
    const { repo, store } = contextOf(client, event);
    const session = store.readIfSound(sessionRecord(event.conversation), Session);
    // A registration that the agent writes within a turn may never be loaded.
    const files = session?.turnIsOpen ? session.gateFiles : workingGateFiles(repo, []);
    return (await client.setUp()).isRegistered((path) => files[path]);
  } catch (error) {
    // A plugin is on in every folder, so one that is no repository is told of only once.
    if (error instanceof Failure && error.kind === "not-a-repo")
      return event.kind !== "session-start";
    throw error;
  }
}
