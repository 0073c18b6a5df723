import { groupBy } from "../../model/maps.ts";
import type { Script, ScriptFiles } from "../../runners/script.ts";
import type { Node } from "../../syntax/node.ts";
import type { Variables } from "./shell-words.ts";

/** One program that a script starts. */
export interface Step {
  text: string;
  words: string[];
  cwd: string;
}

/** One way through a script, up to some point. */
export interface Path {
  status: number;
  hasFailure: boolean;
  leaves?: "exit" | "return" | "loop" | undefined;
  variables: Variables;
  cwd: string;
  stopsOnError: boolean;
  hasPipefail: boolean;
  onExit?: string | undefined;
  /** The status of what was started with `&`. */
  background?: number;
}

/** What a script is followed through. Every program succeeds, but those that `fails` picks. */
export interface Trial {
  files: ScriptFiles;
  parse(text: string): Node;
  fails(step: Step): boolean;
  enters(script: Script): void;
}

const MOST_PATHS = 32;

export const withStatus = (path: Path, status: number): Path => ({ ...path, status });
export const variablesOf = (path: Path): Variables => ({
  ...path.variables,
  "?": String(path.status),
});
export const answered = (path: Path, answer?: boolean): Path[] =>
  (answer === undefined ? [0, 1] : [Number(!answer)]).map((status) => withStatus(path, status));

export function onward(paths: Path[], next: (path: Path) => Path[]): Path[] {
  const all = paths.flatMap((path) => (path.leaves ? [path] : next(path)));
  const distinct = [...new Map(all.map((path) => [JSON.stringify(path), path])).values()];
  return distinct.length > MOST_PATHS ? joined(distinct) : distinct;
}

/** Paths that differ only in their variables become one, which knows those that they agree on. */
function joined(paths: Path[]): Path[] {
  const groups = groupBy(paths, (path) => JSON.stringify({ ...path, variables: {} }));
  return [...groups.values()].map((group) => {
    const first = group[0] as Path;
    const agreed = Object.entries(first.variables).filter(([name, value]) =>
      group.every(({ variables }) => variables[name] === value),
    );
    return { ...first, variables: Object.fromEntries(agreed) };
  });
}

/** A child shell gives back nothing but its status. */
export const backIn = (parent: Path, ends: Path[]): Path[] =>
  ends.map(({ status, hasFailure }) => ({ ...parent, status, hasFailure }));
