import { templates } from "../../generated/templates.ts";
import type { SetUp } from "../clients/contract.ts";
import { DEFAULT_CLIENT } from "../clients/index.ts";
import { INIT_RECORD, UNINSTALL_RECORD } from "../hook/session/record.ts";
import { startNow } from "../hook/session/start.ts";
import {
  BINARY,
  CONFIG,
  CONFIG_SCHEMA,
  GOAL_SKILL,
  LAUNCHER,
  REPORT,
  REVIEW_SKILL,
  SKILL,
  WINDOWS_BINARY,
} from "../model/layout.ts";
import { isIgnored } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { BUILD } from "../system/self.ts";
import { decode } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { commandsSection } from "./find-commands.ts";
import { isUnedited, stamped, withLines } from "./managed-text.ts";
import { addingCommands, rememberCommands } from "./missing-commands.ts";
import { bytesAt, carryOut, type Step, writing } from "./plan.ts";
import { type Programs, planPrograms } from "./programs.ts";

/**
 * The lines that init adds to git's own files. A launcher that was checked out with CRLF would not
 * start.
 */
export const ADDED_LINES: Record<string, string[]> = {
  ".gitignore": ["# notyet", `/${BINARY}`, `/${WINDOWS_BINARY}`, `/${REPORT}`],
  ".claude/hooks/.gitattributes": [
    "notyet.sh text eol=lf",
    "notyet.mjs -text -diff linguist-generated",
  ],
};

/** The launcher looks for it. */
const LINUX_MARK = "linux";

export function textAt(repo: Repo, path: string): string | undefined {
  const bytes = bytesAt(repo, path);
  return bytes && decode(bytes);
}

/**
 * Latin-1 maps each byte to one character and back, so lines can be added to a file of any encoding
 * without harm to it.
 */
export function editingLines(repo: Repo, path: string, edit: (text: string) => string): Buffer {
  return Buffer.from(edit(bytesAt(repo, path)?.toString("latin1") ?? ""), "latin1");
}

export function managed(repo: Repo, path: string, template: string, isExecutable = false): Step {
  const present = textAt(repo, path);
  if (present === undefined || isUnedited(present))
    return writing(repo, path, stamped(path, template), isExecutable);
  const kept = writing(repo, path, bytesAt(repo, path) as Buffer, isExecutable);
  return kept.action === "unchanged" ? { path, action: "keep", why: "edited by you" } : kept;
}

function registration(repo: Repo, setUp: SetUp, path: string, programs: Programs): Step {
  const before = textAt(repo, path);
  const after = setUp.register(path, before ?? "", programs.commandLine, programs.isForced);
  return after === before ? { path, action: "unchanged" } : writing(repo, path, after);
}

export async function planInit(repo: Repo, wantsPortable: boolean): Promise<Step[]> {
  const setUp = await DEFAULT_CLIENT.setUp();
  const programs = planPrograms(repo, wantsPortable, setUp.inProject);
  const { shared, local = shared } = DEFAULT_CLIENT.settingsFiles;
  const settings = programs.isLocal ? local : shared;
  const exposesLocalSettings = settings !== shared && !isIgnored(repo, settings);
  const extraLines = (path: string): string[] =>
    path === ".gitignore" && exposesLocalSettings ? [`/${settings}`] : [];
  const config = managed(repo, CONFIG, templates.config + commandsSection(repo));
  return [
    ...programs.steps,
    managed(repo, LAUNCHER, templates.launcher, true),
    config.action === "keep" ? addingCommands(repo, config) : config,
    writing(repo, CONFIG_SCHEMA, templates.configSchema),
    managed(repo, SKILL, templates.skill),
    managed(repo, GOAL_SKILL, templates.goalSkill),
    managed(repo, REVIEW_SKILL, templates.reviewSkill),
    ...Object.entries(ADDED_LINES).map(([path, lines]) =>
      writing(
        repo,
        path,
        editingLines(repo, path, (text) => withLines(text, [...lines, ...extraLines(path)])),
      ),
    ),
    // The settings come last: the hooks must not fire before what they call is in place.
    registration(repo, setUp, settings, programs),
  ];
}

/**
 * Installs, and records the baseline that a conversation already under way adopts. Gives the
 * config's error, if it has one.
 */
export async function init(
  repo: Repo,
  steps: Step[],
  prepare: () => Promise<void>,
): Promise<string | undefined> {
  const store = new Store(repo.gitDir);
  carryOut(repo, steps);
  store.remove(UNINSTALL_RECORD);
  rememberCommands(repo, store);
  await prepare();
  const start = await startNow(repo, store);
  store.write(INIT_RECORD, start);
  if (process.platform === "linux" && BUILD === "binary") store.write(LINUX_MARK, null);
  return start.policyError;
}
