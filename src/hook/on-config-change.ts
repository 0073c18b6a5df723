import * as v from "valibot";
import { weakening } from "../config/hook-settings.ts";
import { plain } from "../report/plain.ts";
import { pathInRepo } from "../system/git/repo.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import type { Context } from "./context.ts";
import { notice, type Reply } from "./reply.ts";
import { Session, sessionRecord, UNINSTALL_RECORD } from "./session.ts";

export const Uninstall = v.object({ at: v.number(), told: v.boolean() });
const UNINSTALL_IS_RECENT_MS = 10 * 60_000;

export async function onConfigChange({ event, repo, store }: Context): Promise<Reply> {
  const uninstall = store.readIfSound(UNINSTALL_RECORD, Uninstall);
  if (uninstall && Date.now() - uninstall.at < UNINSTALL_IS_RECENT_MS) {
    store.write(UNINSTALL_RECORD, { ...uninstall, told: true });
    return notice([
      "`notyet uninstall` was run during this turn. Nothing is being checked any more; `notyet init` restores it.",
    ]);
  }
  const session = store.readIfSound(sessionRecord(event.session_id), Session);
  if (!session?.turnIsOpen || !event.file_path || !event.source?.endsWith("_settings")) return {};

  const path = pathInRepo(repo, event.file_path);
  const now = readTextIfPresent(event.file_path);
  const effect = weakening(path === undefined ? undefined : session.gateFiles[path], now);
  if (!effect) return {};
  const reason = `refused a change to ${plain(path ?? event.file_path)} in the middle of a turn: it ${effect}. Make it between turns, or run \`notyet uninstall\`.`;
  return { block: `notyet ${reason}`, ...notice([reason]) };
}
