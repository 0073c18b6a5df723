import { templates } from "../../generated/templates.ts";
import type { Client } from "../clients/contract.ts";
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
import { Store } from "../system/storage/store.ts";
import { clientsToRegister } from "./clients.ts";
import { commandsSection } from "./find-commands.ts";
import { addingGitHook } from "./git-hook.ts";
import { addingNotes } from "./instructions.ts";
import { isUnedited, stamped, withLines } from "./managed-text.ts";
import { addingCommands, rememberCommands } from "./missing-commands.ts";
import { bytesAt, carryOut, editingLines, type Step, textAt, writing } from "./plan.ts";
import { type Programs, planPrograms } from "./programs.ts";
import { placesOfSkill } from "./skill-copies.ts";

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

export function managed(repo: Repo, path: string, template: string, isExecutable = false): Step {
  const present = textAt(repo, path);
  if (present === undefined || isUnedited(present))
    return writing(repo, path, stamped(path, template), isExecutable);
  const kept = writing(repo, path, bytesAt(repo, path) as Buffer, isExecutable);
  return kept.action === "unchanged" ? { path, action: "keep", why: "edited by you" } : kept;
}

async function registration(
  repo: Repo,
  client: Client,
  path: string,
  programs: Programs,
): Promise<Step> {
  const { register, trustStep } = await client.setUp();
  const before = textAt(repo, path);
  const after = register(path, before ?? "", programs.commandLine, programs.isForced);
  const notes = trustStep ? [`For ${client.title}, ${trustStep}.`] : [];
  return {
    ...(after === before ? { path, action: "unchanged" } : writing(repo, path, after)),
    notes,
  };
}

export interface InitOptions {
  wantsPortable: boolean;
  wantsGitHook: boolean;
  /** With none, those whose folders the repository has. */
  clientNames: string[];
}

export async function planInit(repo: Repo, options: InitOptions): Promise<Step[]> {
  const clients = await clientsToRegister(repo, options.clientNames);
  const programs = planPrograms(repo, options.wantsPortable);
  const settingsOf = ({ settingsFiles: { shared, local = shared } }: Client): string =>
    programs.isLocal ? local : shared;
  const settings = settingsOf(DEFAULT_CLIENT);
  const exposesLocalSettings = programs.isLocal && !isIgnored(repo, settings);
  const extraLines = (path: string): string[] =>
    path === ".gitignore" && exposesLocalSettings ? [`/${settings}`] : [];
  const config = managed(repo, CONFIG, templates.config + commandsSection(repo));
  const skills = {
    [SKILL]: templates.skill,
    [GOAL_SKILL]: templates.goalSkill,
    [REVIEW_SKILL]: templates.reviewSkill,
  };
  return [
    ...programs.steps,
    managed(repo, LAUNCHER, templates.launcher, true),
    config.action === "keep" ? addingCommands(repo, config) : config,
    writing(repo, CONFIG_SCHEMA, templates.configSchema),
    ...Object.entries(skills).flatMap(([skill, text]) =>
      placesOfSkill(skill, clients).map((path) => managed(repo, path, text)),
    ),
    ...addingNotes(repo, clients),
    ...Object.entries(ADDED_LINES).map(([path, lines]) =>
      writing(
        repo,
        path,
        editingLines(repo, path, (text) => withLines(text, [...lines, ...extraLines(path)])),
      ),
    ),
    // The hooks come last: they must not fire before what they call is in place.
    ...(options.wantsGitHook ? addingGitHook(repo) : []),
    ...(await Promise.all(
      clients.map((client) => registration(repo, client, settingsOf(client), programs)),
    )),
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
  store.write(INIT_RECORD, start, start.holdsSecret);
  if (process.platform === "linux" && BUILD === "binary") store.write(LINUX_MARK, null);
  return start.policyError;
}
