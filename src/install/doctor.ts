import { existsSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { Client, Read, SetUp } from "../clients/contract.ts";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import { adviceOn, unrunTestsOf } from "../gates/unrun-tests/index.ts";
import { NOT_YET } from "../hook/reply.ts";
import { snapshotPolicy } from "../hook/session/policy-snapshot.ts";
import { strayConfigsIn } from "../hook/session/stray-configs.ts";
import { describeFailure } from "../model/failure.ts";
import { BINARY, CONFIG, LAUNCHER, PORTABLE } from "../model/layout.ts";
import { initRepo, isIgnored } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { isExecutable } from "../system/processes/executable.ts";
import { type Finished, runProgram } from "../system/processes/run-program.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import { scratchFolder } from "../system/storage/scratch.ts";
import { Store } from "../system/storage/store.ts";
import { isUsedWith, registeredClients } from "./clients.ts";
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

const REHEARSED = "a planted fault was blocked, and released once mended";

const saidBy = (run: Finished): string =>
  (run.stdout + run.stderr).trim().slice(0, 400) || "it printed nothing";

/**
 * Plays a turn against the registered command in a scratch repository. Gives what went wrong, if
 * anything did.
 */
function rehearse(repo: Repo, setUp: SetUp, [program = "", ...args]: string[]): string | undefined {
  const folder = scratchFolder("doctor");
  const send = (kind: "prompt" | "stop"): Finished =>
    runProgram(program, args, repo.root, JSON.stringify(setUp.sampleEvent(kind, folder)));
  try {
    initRepo(folder);
    send("prompt");
    writeFileSync(join(folder, "planted.js"), "eval(location.hash);\n");
    const held = send("stop");
    if (!held.stdout.includes(NOT_YET) || !held.stdout.includes("dynamic-code-exec"))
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

/** A client whose folder is here, and that notyet does not hold. */
function ungated(repo: Repo, registered: Client[]): Diagnosis[] {
  return CLIENTS.filter((client) => !registered.includes(client) && isUsedWith(repo, client)).map(
    ({ name, title }) =>
      verdictOn(
        name,
        undefined,
        `${title} seems to be used here and is not registered; \`notyet init --client ${name}\` does that`,
      ),
  );
}

/** The program behind Claude Code's registration, which is the one behind every client's. */
function diagnoseProgram(repo: Repo, setUp: SetUp, command: string[]): Diagnosis[] {
  const [program = "", ...leading] =
    command[1] === "-c"
      ? ["sh", join(repo.root, LAUNCHER)]
      : command.slice(0, Math.max(1, command.length - 1));
  const unusable = programProblem(program);
  if (unusable) return [verdictOn("program", unusable, "")];
  const start = (...args: string[]): Finished =>
    runProgram(program, [...leading, ...args], repo.root);
  const version = start("--version");
  const running = verdictOn("program", versionProblem(repo, version), version.stdout.trim());
  if (version.status !== 0) return [running];
  const scanner = start("doctor", "--scanner");
  return [
    running,
    verdictOn("scanner", scanner.status === 0 ? undefined : saidBy(scanner), scanner.stdout.trim()),
    verdictOn("gate", rehearse(repo, setUp, command), REHEARSED),
  ];
}

async function diagnoseClient(repo: Repo, client: Client, read: Read): Promise<Diagnosis> {
  const setUp = await client.setUp();
  const { problems, command } = setUp.inspect(repo.root, read);
  const problem = problems.join(" ") || (command && rehearse(repo, setUp, command));
  return verdictOn(client.name, problem, `${REHEARSED}; ${setUp.trustStep}`);
}

export async function diagnose(repo: Repo): Promise<Diagnosis[]> {
  const read: Read = (path) => readTextIfPresent(resolve(repo.root, path));
  const setUp = await DEFAULT_CLIENT.setUp();
  const { problems, summary, command } = setUp.inspect(repo.root, read);
  const others = (await registeredClients(repo)).filter((client) => client !== DEFAULT_CLIENT);
  const isExposed = existsSync(join(repo.root, BINARY)) && !isIgnored(repo, BINARY);
  const snapshot = await snapshotPolicy(repo, undefined);
  return [
    verdictOn("config", snapshot.policyError, "valid"),
    ...(await strayConfigsIn(repo, snapshot)).map((sentence) =>
      verdictOn("config", undefined, sentence),
    ),
    ...unrunTests(repo),
    ...languagesRead(repo).map((sentence) => verdictOn("language", undefined, sentence)),
    verdictOn("settings", settingsProblem(problems), summary),
    verdictOn("state", stateProblem(repo), "writable"),
    verdictOn(
      "ignore",
      isExposed
        ? `Git does not ignore ${BINARY}, which is too big to commit. Run \`notyet init\`.`
        : undefined,
      "no binary can be committed",
    ),
    ...(command ? diagnoseProgram(repo, setUp, command) : []),
    ...(await Promise.all(others.map((client) => diagnoseClient(repo, client, read)))),
    ...ungated(repo, [DEFAULT_CLIENT, ...others]),
  ];
}
