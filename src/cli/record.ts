import { createInterface } from "node:readline/promises";
import { wholeRepo } from "../change/scopes.ts";
import { isService } from "../config/flows.ts";
import { runCommands } from "../gates/commands/index.ts";
import { type FileResult, merged } from "../gates/findings.ts";
import { Failure } from "../model/failure.ts";
import { describeUnchecked, plain } from "../report/plain.ts";
import { allFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { print, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { type Timing, timingLines } from "./timings.ts";

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y/i.test(answer);
}

/**
 * Runs the commands and the apps once, or offers to, which spares the first stop a run of the
 * baseline.
 */
export async function recordFailures(repo: Repo, isAsked: boolean): Promise<void> {
  // `init` reports a broken config itself.
  const policy = await workingPolicy(repo).catch((error) =>
    error instanceof Failure ? undefined : Promise.reject(error),
  );
  const names = Object.keys({ ...policy?.config.commands, ...policy?.config.apps });
  if (!policy || names.length === 0) return;
  print(`\nThe agent will be held to these: ${plain(names.join(", "))}.`);
  if (
    !isAsked &&
    !(await agrees("Run them now, to see what fails already and how long each takes?"))
  ) {
    print(
      "Only new failures block. `init --record` shows what fails now, and how long each takes.",
    );
    return;
  }
  const place = {
    repo,
    store: new Store(repo.gitDir),
    changed: allFiles(repo),
    leftOpen: [],
    progress,
  };
  const commands = await runCommands(policy, place);
  const results: FileResult[] = [commands];
  const timings = [...commands.seconds].map(
    ([name, seconds]): Timing => ({ key: `commands.${name}`, seconds }),
  );
  for (const [name, app] of Object.entries(policy.config.apps)) {
    if (isService(app)) continue;
    const { runApps } = await import("../gates/runtime/index.ts");
    const started = Date.now();
    results.push(await runApps(policy, policy, wholeRepo(repo), place, { apps: [name] }));
    timings.push({ key: `apps.${name}`, seconds: (Date.now() - started) / 1000 });
  }
  for (const line of timings.flatMap(timingLines)) print(line);
  const { findings, unchecked } = merged(results);
  const failures = findings.filter(({ severity }) => severity === "block");
  for (const { message } of failures)
    print(`Recorded: ${plain(message)}. Only new failures will block.`);
  for (const item of unchecked) print(`Not checked: ${describeUnchecked(item)}.`);
  if (failures.length + unchecked.length === 0) print("They all pass.");
}
