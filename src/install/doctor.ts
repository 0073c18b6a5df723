import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { SetUp } from "../clients/contract.ts";
import { DEFAULT_CLIENT } from "../clients/index.ts";
import { adviceOn, unrunTestsOf } from "../gates/unrun-tests/index.ts";
import { snapshotPolicy } from "../hook/session/policy-snapshot.ts";
import { describeFailure } from "../model/failure.ts";
import { BINARY, CONFIG, PORTABLE } from "../model/layout.ts";
import { initRepo, isIgnored } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { isExecutable } from "../system/processes/executable.ts";
import { type Finished, runProgram } from "../system/processes/run-program.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { languagesRead } from "./languages-read.ts";
import { configIn } from "./missing-commands.ts";
import { bytesAt } from "./plan.ts";
import { isNewer, portableVersion } from "./programs.ts";

export interface Diagnosis {
  topic: string;
  ok: boolean;
  /** The install is sound, but it checks less than the user will think. */
  isGap?: boolean;
  detail: string;
}

const verdictOn = (topic: string, problem: string | undefined, fine: string): Diagnosis => ({
  topic,
  ok: !problem,
  detail: problem ?? fine,
});

function settingsProblem(problems: string[]): string | undefined {
  const off = "NOTYET=off is set in the environment, which turns the hooks off.";
  return (process.env.NOTYET === "off" ? [off, ...problems] : problems).join(" ") || undefined;
}

/** Runs the program that the settings register. */
type Start = (args: string[], cwd: string, input?: string) => Finished;

const saidBy = (run: Finished): string =>
  (run.stdout + run.stderr).trim().slice(0, 400) || "it printed nothing";

/**
 * Plays a turn against the registered command in a scratch repository. Gives what went wrong, if
 * anything did.
 */
function rehearse(setUp: SetUp, start: Start): string | undefined {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "notyet-doctor-")));
  const send = (kind: "prompt" | "stop"): Finished => {
    const { args, input } = setUp.sampleCall(kind, folder);
    return start(args, folder, input);
  };
  try {
    initRepo(folder);
    send("prompt");
    writeFileSync(join(folder, "planted.js"), "eval(location.hash);\n");
    const held = send("stop");
    if (!setUp.isBlock(held) || !held.stdout.includes("dynamic-code-exec"))
      return `A planted fault was not blocked: ${saidBy(held)}`;
    writeFileSync(join(folder, "planted.js"), "console.log(location.hash);\n");
    const released = send("stop");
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
    ? `${program} is not executable, or is on a noexec mount. ` +
        "Run `notyet init`, which mends both."
    : `${program} is missing. Run \`notyet init\`.`;
}

function versionProblem(repo: Repo, run: Finished): string | undefined {
  const running = /^notyet (\S+)/.exec(run.stdout)?.[1];
  if (run.status !== 0 || !running) return saidBy(run);
  const committed = portableVersion(repo) ?? "";
  return isNewer(committed, running)
    ? `notyet ${running} runs, but ${PORTABLE} is ${committed}. ` +
        "Run init from a binary of that version, or from that file."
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

function unrunTests(repo: Repo): Diagnosis[] {
  const config = configIn(bytesAt(repo, CONFIG));
  const unrun = config ? unrunTestsOf(repo, config) : [];
  if (unrun.length === 0) return [];
  return [{ topic: "tests", ok: true, isGap: true, detail: adviceOn(repo, unrun) }];
}

export async function diagnose(repo: Repo): Promise<Diagnosis[]> {
  const setUp = await DEFAULT_CLIENT.setUp();
  const registered = setUp.inspect(repo.root, (path) =>
    readTextIfPresent(resolve(repo.root, path)),
  );
  const isExposed = existsSync(join(repo.root, BINARY)) && !isIgnored(repo, BINARY);
  const diagnoses = [
    verdictOn("config", (await snapshotPolicy(repo, undefined)).policyError, "valid"),
    ...unrunTests(repo),
    ...languagesRead(repo).map((sentence) => verdictOn("language", undefined, sentence)),
    verdictOn("settings", settingsProblem(registered.problems), registered.summary),
    verdictOn("state", stateProblem(repo), "writable"),
    verdictOn(
      "ignore",
      isExposed
        ? `Git does not ignore ${BINARY}, which is too big to commit. Run \`notyet init\`.`
        : undefined,
      "no binary can be committed",
    ),
  ];
  if (!registered.program) return diagnoses;
  const [program = "", ...leading] = registered.program;
  const unusable = programProblem(program);
  if (unusable) return [...diagnoses, verdictOn("program", unusable, "")];
  const start: Start = (args, cwd, input) => runProgram(program, [...leading, ...args], cwd, input);
  const version = start(["--version"], repo.root);
  diagnoses.push(verdictOn("program", versionProblem(repo, version), version.stdout.trim()));
  if (version.status !== 0) return diagnoses;
  const scanner = start(["doctor", "--scanner"], repo.root);
  return [
    ...diagnoses,
    verdictOn("scanner", scanner.status === 0 ? undefined : saidBy(scanner), scanner.stdout.trim()),
    verdictOn(
      "gate",
      rehearse(setUp, start),
      "a planted fault was blocked, and released once mended",
    ),
  ];
}
