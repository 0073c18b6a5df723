import { existsSync } from "node:fs";
import { regex } from "../model/regex.ts";
import { Failures } from "../report/failures.ts";
import { Log } from "../report/log.ts";
import { hideSecretsOfLine, maskerFor } from "../report/masker.ts";
import { finish, type Launch, supervise } from "../system/processes/supervise.ts";
import { TimeLimit } from "./time-limit.ts";

export interface Script extends Omit<Launch, "onOutput"> {
  logPath: string;
  seconds: number;
  /** When the caller itself must answer, in milliseconds since the epoch. */
  deadline?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Its seconds count from its last output. */
  isPatient?: boolean | undefined;
  /** Values to hide in its output, besides the secrets of its environment. */
  hidden?: Iterable<string>;
  /** For a run in a copy, whose output then reads as the original's would. */
  standsFor?: { copy: string; original: string };
}

export type Ran =
  | { is: "passed" }
  | { is: "unchecked"; cause: string }
  | { is: "failed"; how: string; signature: string[]; count: number; detail: string };

const NOT_FOUND = regex`
    ([^\s:]+): (?:command )?not found$|No module named '?(pytest|mypy|ruff)'?$
    |([^\s:]+): No such file or directory$`;

export function missingProgram(code: number | null, { lastLines }: Failures): string | undefined {
  const match = lastLines.map((line) => NOT_FOUND.exec(line)).findLast(Boolean);
  const name = match?.[2] ?? (code === 127 ? (match?.[1] ?? match?.[3]) : undefined);
  // A script of the project's own is not something to install: its absence is a failure.
  return name && /^(?!\/).*\//.test(name) && !/node_modules|venv/.test(name) ? undefined : name;
}

export const detailOf = (failures: Failures, logPath: string): string =>
  `${failures.excerpt}\nFull log: ${logPath}`.trim();

const STATUS_LOST: Ran = {
  is: "unchecked",
  cause:
    "it ends its own process group, as `kill 0` does, and its exit code with it; end its jobs by their ids, as `kill $(jobs -p)` does",
};
const SPARE_SECONDS = 10;

async function runOnce(given: Script): Promise<Ran> {
  const {
    logPath,
    seconds,
    deadline = Infinity,
    isPatient,
    hidden,
    standsFor,
    signal,
    ...launch
  } = given;
  if (signal?.aborted) return { is: "unchecked", cause: signal.reason };
  if (!existsSync(launch.cwd))
    return { is: "unchecked", cause: `its folder ${launch.cwd} does not exist` };
  const outOfTime: Ran = {
    is: "unchecked",
    cause: "the hook's own time ran out; run `notyet check`",
  };
  if (deadline <= Date.now()) return outOfTime;
  const limit = new TimeLimit(seconds, isPatient);
  const failures = new Failures();
  const env = { CI: "1", NO_COLOR: "1", ...launch.env };
  hideSecretsOfLine(launch.script);
  const mask = maskerFor(env, launch.cwd, hidden);
  const clean = (text: string): string =>
    mask(standsFor ? text.replaceAll(standsFor.copy, standsFor.original) : text);
  const log = new Log(logPath, clean, (line) => failures.read(line));
  const onOutput = (chunk: Buffer): void => {
    limit.noteOutput();
    log.write(chunk);
  };
  const running = supervise({ ...launch, env, onOutput });
  signal?.addEventListener("abort", () => void running.end());
  const code = await finish(running, () => Math.min(limit.end, deadline));
  log.close();

  if (code === 0) return { is: "passed" };
  if (code === null && signal?.aborted) return { is: "unchecked", cause: signal.reason };
  if (code instanceof Error)
    return { is: "unchecked", cause: `it could not start: ${code.message}` };
  if (code === null && deadline < limit.end) return outOfTime;
  if (code !== null && running.endedOwnGroup() && failures.named.length === 0) return STATUS_LOST;
  const missing = failures.named.length === 0 ? missingProgram(code, failures) : undefined;
  if (missing) return { is: "unchecked", cause: `\`${missing}\` was not found; install it` };
  const count = failures.named.length;
  const counted = count > 0 ? ` and ${count} ${count === 1 ? "failure" : "failures"}` : "";
  const how = code === null ? `did not end within ${seconds} s` : `exited with ${code}${counted}`;
  const ofExit = count > 0 ? failures.named : [`exit ${code}`, ...failures.signature];
  const signature = code === null ? ["timeout"] : ofExit;
  return { is: "failed", how, signature, count, detail: detailOf(failures, logPath) };
}

/** Runs one of the project's shell lines to its end, and keeps what explains a failure. */
export async function runScript(given: Script): Promise<Ran> {
  const started = Date.now();
  const ran = await runOnce(given);
  if (ran !== STATUS_LOST) return ran;
  // A shell that ignores the signal lives to give its exit code, unless it then waits for its jobs.
  const seconds = Math.min(given.seconds, (2 * (Date.now() - started)) / 1000 + SPARE_SECONDS);
  const { ignoringShellVariables } = await import("../system/processes/ignoring-shell.ts");
  const env = { ...given.env, ...ignoringShellVariables() };
  const again = await runOnce({ ...given, env, seconds, ignoresSignals: true });
  return again.is === "failed" && again.signature[0] === "timeout" ? ran : again;
}
