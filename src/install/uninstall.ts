import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../clients/contract.ts";
import { CLIENTS, SETTINGS_FILES, settingsFilesOf } from "../clients/index.ts";
import { allSessions, SESSIONS, UNINSTALL_RECORD, Uninstall } from "../hook/session/record.ts";
import * as layout from "../model/layout.ts";
import type { Repo } from "../system/git/repo.ts";
import { namesIn } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { removingGitHook } from "./git-hook.ts";
import { ADDED_LINES } from "./init.ts";
import { removingNotes } from "./instructions.ts";
import { isUnedited, withoutLines } from "./managed-text.ts";
import { carryOut, editingLines, emptying, removing, type Step, textAt, writing } from "./plan.ts";
import { removingPresets } from "./presets.ts";
import { placesOfSkill } from "./skill-copies.ts";

const TURN_IS_LIVE_MS = 6 * 3600_000;
const CLIENT_WAIT_MS = 4000;
const UNINSTALLED_REPORT =
  "# Not verified\n\nThe agent ran `notyet uninstall` during a turn. " +
  "`notyet init` restores the gate.\n";

async function unregistering(repo: Repo, client: Client): Promise<Step[]> {
  const setUp = await client.setUp();
  return settingsFilesOf(client).flatMap((path) => {
    const before = textAt(repo, path);
    const after = before === undefined ? before : setUp.unregister(path, before);
    if (after === before) return [];
    return after === undefined
      ? emptying(repo, path, path.endsWith(".json") ? "{}\n" : "")
      : [writing(repo, path, after)];
  });
}

function removingLines(repo: Repo, path: string, lines: string[]): Step[] {
  const after = editingLines(repo, path, (text) => withoutLines(text, lines));
  if (after.length === 0) return textAt(repo, path) ? emptying(repo, path) : [];
  return [writing(repo, path, after)].filter((step) => step.action !== "unchanged");
}

function removingIfUnedited(repo: Repo, path: string): Step[] {
  const text = textAt(repo, path);
  return text === undefined || isUnedited(text)
    ? removing(repo, path)
    : [{ path, action: "keep", why: "changed since init" }];
}

/** The skills that `notyet skill` wrote, and no others of such names. */
function appSkills(repo: Repo): string[] {
  const paths = namesIn(join(repo.root, ".claude/skills"))
    .filter((name) => /^run-|^verifier-notyet$/.test(name))
    .map((name) => `.claude/skills/${name}/SKILL.md`);
  return paths.filter((path) => textAt(repo, path)?.includes("Written by notyet"));
}

export async function planUninstall(repo: Repo): Promise<Step[]> {
  const settings = await Promise.all(CLIENTS.map((client) => unregistering(repo, client)));
  const { BINARY, WINDOWS_BINARY, PORTABLE, LAUNCHER, CONFIG_SCHEMA, REPORT, CONFIG, SKILL } =
    layout;
  const skills = [SKILL, layout.GOAL_SKILL, layout.REVIEW_SKILL, ...appSkills(repo)];
  return [
    ...settings.flat(),
    ...[BINARY, WINDOWS_BINARY, PORTABLE, LAUNCHER, CONFIG_SCHEMA, REPORT].flatMap((path) =>
      removing(repo, path),
    ),
    ...[CONFIG, ...skills.flatMap((skill) => placesOfSkill(skill, CLIENTS))].flatMap((path) =>
      removingIfUnedited(repo, path),
    ),
    ...removingNotes(repo),
    ...removingGitHook(repo),
    ...removingPresets(repo),
    ...Object.entries(ADDED_LINES).flatMap(([path, lines]) => removingLines(repo, path, lines)),
  ];
}

export async function uninstall(repo: Repo, steps: Step[]): Promise<void> {
  const store = new Store(repo.gitDir);
  const isRecent = Date.now() - (store.list(SESSIONS)[0]?.writtenAt ?? 0) < TURN_IS_LIVE_MS;
  const isMidTurn = isRecent && allSessions(store).some((session) => session.turnIsOpen);
  const isSettings = (step: Step): boolean => SETTINGS_FILES.includes(step.path);

  rmSync(join(repo.root, layout.EVIDENCE), { recursive: true, force: true });
  if (isMidTurn) store.write(UNINSTALL_RECORD, { at: Date.now(), told: false });
  carryOut(repo, steps.filter(isSettings));
  // The client asks the hook about the new settings, and the hook must still be there to tell the
  // user.
  const isByAgent = isMidTurn && CLIENTS.some((client) => client.isAgentShell(process.env));
  const until = Date.now() + (isByAgent ? CLIENT_WAIT_MS : 0);
  while (Date.now() < until && !store.readIfSound(UNINSTALL_RECORD, Uninstall)?.told)
    await sleep(50);
  carryOut(
    repo,
    steps.filter((step) => !isSettings(step)),
  );

  // An unattended client shows nobody that message.
  if (isByAgent) carryOut(repo, [writing(repo, layout.REPORT, UNINSTALLED_REPORT)]);

  if (!isMidTurn) rmSync(store.folder, { recursive: true, force: true });
  else for (const name of namesIn(store.folder)) if (name !== UNINSTALL_RECORD) store.remove(name);
}
