import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { CannotCheck, Failed } from "../gates/runtime/fault.ts";
import { planApps, withNeeds } from "../gates/runtime/plan.ts";
import { withServers } from "../gates/runtime/servers/index.ts";
import type { Server } from "../gates/runtime/servers/server.ts";
import { Failure } from "../model/failure.ts";
import { plain } from "../report/plain.ts";
import { findRepo, type Repo } from "../system/git/repo.ts";
import { startSelf } from "../system/processes/detach.ts";
import { listeningHost } from "../system/processes/ports.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { chosenApps } from "./apps.ts";
import { parse } from "./arguments.ts";
import { colors, EXIT, print, printError, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";

/**
 * A running app watches its record and ends when that is gone, so no process id is ever signalled
 * from outside.
 */
const Running = v.object({ url: v.string(), owner: v.number() });
const RUNNING = "running";
const recordOf = (name: string): string => `${RUNNING}/${name}.json`;
const POLL_MS = 100;
const DETACHED_HOURS = 4;

const addressOf = ({ url, port }: Server): string => url || `127.0.0.1:${port}`;

async function serve(repo: Repo, store: Store, name: string): Promise<number> {
  const policy = await workingPolicy(repo);
  const apps = withNeeds(planApps(repo, policy, policy, []), name);
  const until = process.env.NOTYET_DETACHED ? Date.now() + DETACHED_HOURS * 3600_000 : Infinity;
  const isOwn = (): boolean => store.readIfSound(recordOf(name), Running)?.owner === process.pid;
  const follow = async (servers: Server[]): Promise<number> => {
    store.write(recordOf(name), { url: addressOf(servers.at(-1) as Server), owner: process.pid });
    for (const server of servers.filter(({ port }) => port))
      print(colors.green(`${server.name} is up at ${addressOf(server)}`));
    while (isOwn() && Date.now() < until && !servers.some(({ ending }) => ending))
      await sleep(POLL_MS);
    if (isOwn()) store.remove(recordOf(name));
    const dead = servers.find(({ ending }) => ending);
    if (dead) printError(`${dead.name} ${dead.ending}`);
    return dead ? EXIT.fail : EXIT.pass;
  };
  try {
    return await withServers(
      apps,
      {
        root: repo.root,
        store,
        progress,
        env: {},
        onLine: (line) => print(plain(line.replaceAll("\t", "  "))),
      },
      follow,
    );
  } catch (error) {
    if (!(error instanceof Failed || error instanceof CannotCheck)) throw error;
    printError(
      [error.message, ...((error instanceof Failed && error.fault.detail) || [])]
        .map(plain)
        .join("\n"),
    );
    return error instanceof Failed ? EXIT.fail : EXIT.incomplete;
  }
}

/** Gives the names of the apps that were up. */
async function stop(store: Store, only: string | undefined): Promise<string[]> {
  const stopped: string[] = [];
  for (const { name } of store
    .list(RUNNING)
    .filter((record) => only === undefined || record.name === recordOf(only))) {
    const port = Number(store.readIfSound(name, Running)?.url.split(":").at(-1));
    const isUp = async (): Promise<boolean> =>
      port > 0 && (await listeningHost(port)) !== undefined;
    if (await isUp()) stopped.push(name.slice(RUNNING.length + 1, -".json".length));
    store.remove(name);
    for (let waited = 0; waited < 3000 && (await isUp()); waited += POLL_MS) await sleep(POLL_MS);
  }
  return stopped;
}

async function detach(repo: Repo, store: Store, name: string): Promise<number> {
  await stop(store, name);
  const logPath = join(store.folder, "logs", `${name}-detached.log`);
  const child = startSelf(["run", name], repo.root, logPath, { NOTYET_DETACHED: "1" });
  let running: v.InferOutput<typeof Running> | undefined;
  for (
    ;
    !running && child.exitCode() === undefined;
    running = store.readIfSound(recordOf(name), Running)
  )
    await sleep(POLL_MS);
  if (running)
    print(
      `${name} is up at ${running.url}\nIts log is ${logPath}. ` +
        `\`notyet run --stop\` ends it, as do ${DETACHED_HOURS} hours.`,
    );
  else printError(readTextIfPresent(logPath)?.trimEnd().split("\n").slice(-30).join("\n") ?? "");
  return running ? EXIT.pass : child.exitCode() || EXIT.fail;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(
    args,
    { detach: { type: "boolean" }, stop: { type: "boolean" } },
    1,
  );
  const repo = findRepo(process.cwd());
  const store = new Store(repo.gitDir);
  if (values.stop) {
    print(
      (await stop(store, positionals[0])).map((name) => `${plain(name)} is stopped.`).join("\n") ||
        "No app is running.",
    );
    return EXIT.pass;
  }
  const policy = await workingPolicy(repo);
  const [name = ""] = chosenApps(policy, positionals[0], true);
  if (!policy.config.apps[name]?.start)
    throw new Failure(
      "usage",
      `${name} has no \`start\`; \`notyet verify ${name}\` runs its flows`,
    );
  return values.detach ? detach(repo, store, name) : serve(repo, store, name);
}
