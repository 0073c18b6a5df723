import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import {
  commandLineOf,
  HOOK_EVENTS,
  offSwitch,
  parseSettings,
  type Registration,
  registrations,
} from "../config/hook-settings.ts";
import { snapshotPolicy } from "../hook/policy-snapshot.ts";
import { causeOf, describeFailure } from "../model/failure.ts";
import { BINARY, LOCAL_SETTINGS, PORTABLE, SETTINGS } from "../model/layout.ts";
import { initRepo, isIgnored } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { isExecutable } from "../system/processes/executable.ts";
import { type Finished, runProgram } from "../system/processes/run-program.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { isNewer, portableVersion } from "./programs.ts";

export interface Diagnosis {
  topic: string;
  ok: boolean;
  detail: string;
}

const verdictOn = (topic: string, problem: string | undefined, fine: string): Diagnosis => ({
  topic,
  ok: !problem,
  detail: problem ?? fine,
});

function readRegistrations(repo: Repo): { found: Registration[]; problem: string | undefined } {
  const userSettings = join(
    process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"),
    "settings.json",
  );
  const found: Registration[] = [];
  const problems: string[] =
    process.env.NOTYET === "off"
      ? ["NOTYET=off is set in the environment, which turns the hooks off."]
      : [];
  for (const path of [SETTINGS, LOCAL_SETTINGS, userSettings]) {
    try {
      const settings = parseSettings(
        path,
        readTextIfPresent(path === userSettings ? path : join(repo.root, path)),
      );
      if (offSwitch(settings)) problems.push(`${path} sets ${offSwitch(settings)}.`);
      found.push(...registrations(settings));
    } catch (error) {
      problems.push(`${causeOf(error)}; the client drops every hook in such a file.`);
    }
  }
  const covers = (event: string, { matcher, handler }: Registration): boolean =>
    handler.args?.at(-1) === "hook" &&
    !handler.async &&
    (!matcher ||
      matcher === "*" ||
      (event.endsWith("ToolUse") &&
        ["Write", "Edit"].every((tool) => matcher.split("|").includes(tool))));
  const missing = Object.keys(HOOK_EVENTS).filter(
    (event) => !found.some((entry) => entry.event === event && covers(event, entry)),
  );
  if (missing.length > 0)
    problems.push(
      `No working hook is registered for ${missing.join(", ")}. Remove any altered entry and run \`notyet init\`.`,
    );
  return { found, problem: problems.join(" ") || undefined };
}

/** Runs the program that the settings register. */
type Start = (args: string[], cwd: string, input?: string) => Finished;

const saidBy = (run: Finished): string =>
  (run.stdout + run.stderr).trim().slice(0, 400) || "it printed nothing";

/**
 * Plays a turn against the registered command in a scratch repository. Gives what went wrong, if
 * anything did.
 */
function rehearse(start: Start): string | undefined {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "notyet-doctor-")));
  const send = (hook_event_name: string): Finished =>
    start(
      ["hook"],
      folder,
      JSON.stringify({
        hook_event_name,
        session_id: "doctor",
        cwd: folder,
        stop_hook_active: false,
      }),
    );
  try {
    initRepo(folder);
    send("UserPromptSubmit");
    writeFileSync(join(folder, "planted.js"), "eval(location.hash);\n");
    const held = send("Stop");
    if (held.status !== 2 || !held.stdout.includes("dynamic-code-exec"))
      return `A planted fault was not blocked: ${saidBy(held)}`;
    writeFileSync(join(folder, "planted.js"), "console.log(location.hash);\n");
    const released = send("Stop");
    return released.status === 0 && released.stdout === ""
      ? undefined
      : `The mended fault was not released: ${saidBy(released)}`;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function programProblem(program: string): string | undefined {
  if (!isAbsolute(program) || (existsSync(program) && isExecutable(program))) return undefined;
  return existsSync(program)
    ? `${program} is not executable, or is on a noexec mount. Run \`notyet init\`, which mends both.`
    : `${program} is missing. Run \`notyet init\`.`;
}

function versionProblem(repo: Repo, run: Finished): string | undefined {
  const running = /^notyet (\S+)/.exec(run.stdout)?.[1];
  if (run.status !== 0 || !running) return saidBy(run);
  const committed = portableVersion(repo) ?? "";
  return isNewer(committed, running)
    ? `notyet ${running} runs, but ${PORTABLE} is ${committed}. Run init from a binary of that version, or from that file.`
    : undefined;
}

function stateProblem(repo: Repo): string | undefined {
  try {
    const store = new Store(repo.gitDir);
    store.write("doctor.json", {});
    store.remove("doctor.json");
    return undefined;
  } catch (error) {
    return describeFailure(error);
  }
}

export async function diagnose(repo: Repo): Promise<Diagnosis[]> {
  const { found, problem } = readRegistrations(repo);
  const isExposed = existsSync(join(repo.root, BINARY)) && !isIgnored(repo, BINARY);
  const diagnoses = [
    verdictOn("config", (await snapshotPolicy(repo, undefined)).policyError, "valid"),
    verdictOn(
      "settings",
      problem,
      `hooks are registered for all ${Object.keys(HOOK_EVENTS).length} events`,
    ),
    verdictOn("state", stateProblem(repo), "writable"),
    verdictOn(
      "ignore",
      isExposed
        ? `Git does not ignore ${BINARY}, which is too big to commit. Run \`notyet init\`.`
        : undefined,
      "no binary can be committed",
    ),
  ];
  const handler = found.findLast(({ event }) => event === "Stop")?.handler;
  if (!handler) return diagnoses;
  const [program = "", ...leading] = commandLineOf(handler).map((word) =>
    word.replace("${CLAUDE_PROJECT_DIR}", () => repo.root),
  );
  const unusable = programProblem(program);
  if (unusable) return [...diagnoses, verdictOn("program", unusable, "")];
  const start: Start = (args, cwd, input) =>
    runProgram(program, [...leading.slice(0, -1), ...args], cwd, input);
  const version = start(["--version"], repo.root);
  diagnoses.push(verdictOn("program", versionProblem(repo, version), version.stdout.trim()));
  if (version.status !== 0) return diagnoses;
  const scanner = start(["doctor", "--scanner"], repo.root);
  return [
    ...diagnoses,
    verdictOn("scanner", scanner.status === 0 ? undefined : saidBy(scanner), scanner.stdout.trim()),
    verdictOn("gate", rehearse(start), "a planted fault was blocked, and released once mended"),
  ];
}
