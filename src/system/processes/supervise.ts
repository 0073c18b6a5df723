import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CLIENTS } from "../../clients/index.ts";
import { environmentWithoutGit } from "../git/process.ts";
import { allProcessIds, inProc, kinOf } from "./inspect.ts";

export interface Launch {
  /** A shell line, which gets `args` as its positional parameters. */
  script: string;
  args?: string[];
  cwd: string;
  env?: Record<string, string>;
  /** Files for the streams that are otherwise closed, and merged into the output. */
  stdinFile?: string;
  stderrFile?: string;
  /** It starts with the signals ignored that it could send to its own group. */
  ignoresSignals?: boolean;
  onOutput(chunk: Buffer): void;
}

export interface Supervised {
  /** The exit code, or the reason why it could not start. Null when it was ended. */
  exited: Promise<number | Error | null>;
  /** It died of a signal to its whole group, as by `kill 0`, so its code says nothing of its work. */
  endedOwnGroup(): boolean;
  /** The processes of its tree, where the system can tell. */
  processIds(): number[];
  /** Ends the whole tree. */
  end(): Promise<void>;
}

export const SIGNALS = "HUP INT QUIT ABRT USR1 USR2 ALRM TERM";
const KILLED = 137;

/*
 * The watchdog waits on a pipe from notyet, so it ends the tree however notyet dies. As a member of
 * the process group, it also keeps that id from being reused. Processes that leave the group are
 * found by a variable in their environment. The output goes through `cat` because Node's own pipes
 * are sockets, on which `> /dev/stderr` fails. The wrapper outlasts what a script sends to its
 * group, as by `trap 'kill 0' EXIT`.
 */
const wrapper = (tag: string, ignoresSignals: boolean): string => `
script=$1 input=$2 errors=$3; shift 3; hit=
trap '' ${SIGNALS}
exec 3<&0 </dev/null
signal() { for file in $(grep -ls ${tag} /proc/[0-9]*/environ); do
  file=\${file#/proc/}; kill -$1 \${file%/environ}
done; kill -$1 0; }
( (read _ <&3; signal TERM; sleep 0.5; signal KILL) >/dev/null 2>&1 & )
{
  trap hit=1 ${SIGNALS}
  ( exec 2>&1 3<&- <"$input"; [ -z "$errors" ] || exec 2>"$errors"
    trap ${ignoresSignals ? "''" : "-"} ${SIGNALS}
    export ${tag}=1; exec sh -c "$script" sh "$@" )
  code=$?; echo "exit $code\${hit:+ signalled}" >&2
} | cat`;

const GRACE_MS = 1000;
const DRAIN_MS = 200;

/**
 * The processes of a script, without the wrapper's own. PostgreSQL and Redis write their title over
 * their environment, so the tag alone would miss them.
 */
function processesOf(tag: string, group: number | undefined): number[] {
  const isWrapper = (id: number): boolean =>
    inProc(`${id}/cmdline`).includes(tag) || inProc(`${id}/comm`) === "cat\n";
  const isMember = (id: number): boolean => {
    const kin = kinOf(id);
    return kin.group === group && !kin.hasEnded && !isWrapper(id);
  };
  return allProcessIds().filter((id) => inProc(`${id}/environ`).includes(tag) || isMember(id));
}

/** npm passes a signal on to its child, and ends when that does. */
const forwardsSignals = (id: number): boolean =>
  /^npm (?:exec|run|start|test)/.test(inProc(`${id}/comm`));

function signal(ids: number[], name: NodeJS.Signals): void {
  for (const id of ids) {
    try {
      process.kill(id, name);
    } catch {
      // It has ended already.
    }
  }
}

function environment(extra: Record<string, string>): NodeJS.ProcessEnv {
  const own = environmentWithoutGit();
  for (const name of Object.keys(own))
    if (CLIENTS.some((client) => client.isPrivateVariable(name))) delete own[name];
  return { ...own, ...extra };
}

/** Runs a shell line so that nothing of it outlives notyet. */
export function supervise({
  script,
  args = [],
  cwd,
  env = {},
  stdinFile = "/dev/null",
  stderrFile = "",
  ignoresSignals = false,
  onOutput,
}: Launch): Supervised {
  const tag = `NOTYET_OWNS_${randomBytes(8).toString("hex")}`;
  const child = spawn(
    "sh",
    ["-c", wrapper(tag, ignoresSignals), "sh", script, stdinFile, stderrFile, ...args],
    {
      cwd,
      env: environment(env),
      detached: true,
      windowsHide: true,
    },
  );
  const processIds = (): number[] => processesOf(tag, child.pid);
  child.stdout.on("data", onOutput);
  const drained = new Promise((resolve) => child.stdout.on("close", resolve));
  let hasExited = false;
  let endedOwnGroup = false;
  const reported = new Promise<number | Error | null>((resolve) => {
    child.on("error", resolve);
    child.stderr.on("data", (chunk: Buffer) => {
      const [, code, signalled] = /^exit (\d+)( signalled)?/m.exec(chunk.toString()) ?? [];
      if (!code) return;
      hasExited = true;
      endedOwnGroup = !!signalled && Number(code) > 128;
      resolve(Number(code));
    });
    child.stderr.on("close", () => {
      endedOwnGroup ||= !hasExited;
      resolve(KILLED);
    });
  });

  let ending: Promise<void> | undefined;
  const endTree = async (): Promise<void> => {
    const group = child.pid ? [-child.pid] : [];
    // Each process is asked once. Many take a second signal as an order to quit at once, and leave
    // their lock files behind.
    signal(
      process.platform === "linux" ? processIds().filter((id) => !forwardsSignals(id)) : group,
      "SIGTERM",
    );
    const until = Date.now() + GRACE_MS;
    const isBusy = (): boolean =>
      process.platform === "linux" ? processIds().length > 0 : !hasExited;
    while (Date.now() < until && isBusy()) await sleep(10);
    signal([...processIds(), ...group], "SIGKILL");
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  const end = (): Promise<void> => (ending ??= endTree());
  const exited = reported.then(async (code) => {
    hasExited = true;
    // What it left running may hold the output open for ever.
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
    const wasEnded = ending !== undefined;
    await end();
    return wasEnded ? null : code;
  });
  return { exited, end, processIds, endedOwnGroup: () => endedOwnGroup };
}

/** Waits for a process, and ends it at the deadline, which may move meanwhile. */
export async function finish(
  running: Supervised,
  deadline: () => number,
): Promise<number | Error | null> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const watch = (): void => {
    const left = deadline() - Date.now();
    if (left > 0) timer = setTimeout(watch, Math.min(left, 2 ** 31 - 1));
    else running.end();
  };
  watch();
  const code = await running.exited;
  clearTimeout(timer);
  return code;
}
