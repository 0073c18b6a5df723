import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readEntry } from "../change/work-tree.ts";
import { textOf } from "../model/change.ts";
import { type Step, stepsOf } from "../runners/steps.ts";
import type { Repo } from "../system/git/repo.ts";

/** A shell line, with all that decides what it makes. */
export interface Line {
  run: string;
  cwd: string;
  env: Record<string, string>;
}

export const stepsIn = (repo: Repo, { run, cwd }: Line): Step[] =>
  stepsOf(run, cwd, (path) => textOf(readEntry(repo, path).content()));

export const shareSurroundings = (one: Line, other: Line): boolean =>
  posix.relative(one.cwd, other.cwd) === "" && isDeepStrictEqual(one.env, other.env);

/** Never stored: git does not see a build's output, so nothing tells that it is still there. */
const passed = new WeakMap<Repo, Map<string, Line>>();

export function notePassed(repo: Repo, name: string, line: Line): void {
  passed.set(repo, (passed.get(repo) ?? new Map()).set(name, line));
}

/** The command of this very run whose last steps were this build. */
export function commandThatBuilt(repo: Repo, build: Line): string | undefined {
  for (const [name, line] of passed.get(repo) ?? []) {
    if (!shareSurroundings(line, build)) continue;
    const wanted = stepsIn(repo, build);
    if (isDeepStrictEqual(stepsIn(repo, line).slice(-wanted.length), wanted)) return name;
  }
  return undefined;
}
