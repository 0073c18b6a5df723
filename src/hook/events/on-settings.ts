import type { Reply, SettingsChange } from "../../clients/events.ts";
import { plain } from "../../report/plain.ts";
import { pathInRepo } from "../../system/git/repo.ts";
import { readTextIfPresent } from "../../system/storage/files.ts";
import type { Context } from "../context.ts";
import { notice } from "../reply.ts";
import { Session, sessionRecord, UNINSTALL_RECORD, Uninstall } from "../session/record.ts";

const UNINSTALL_IS_RECENT_MS = 10 * 60_000;

export async function onSettingsChange(context: Context<SettingsChange>): Promise<Reply> {
  const { client, event, repo, store } = context;
  const uninstall = store.readIfSound(UNINSTALL_RECORD, Uninstall);
  if (uninstall && Date.now() - uninstall.at < UNINSTALL_IS_RECENT_MS) {
    store.write(UNINSTALL_RECORD, { ...uninstall, told: true });
    return notice([
      "`notyet uninstall` was run during this turn.",
      "Nothing is being checked any more; `notyet init` restores it.",
    ]);
  }
  const session = store.readIfSound(sessionRecord(event.conversation), Session);
  if (!session?.turnIsOpen || !event.file) return {};

  const path = pathInRepo(repo, event.file);
  const now = readTextIfPresent(event.file);
  const before = path === undefined ? undefined : session.gateFiles[path];
  const effect = (await client.setUp()).weakening(path ?? event.file, before, now);
  if (!effect) return {};
  const reason =
    `refused a change to ${plain(path ?? event.file)} in the middle of a turn: ` +
    `it ${effect}. Make it between turns, or run \`notyet uninstall\`.`;
  return { block: `notyet ${reason}`, ...notice([reason]) };
}
