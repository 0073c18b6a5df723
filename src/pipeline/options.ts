import type { Policy } from "../config/policy.ts";
import type { Gate, GateContext, Requests } from "../gates/gate.ts";
import { ALL_GATES } from "../gates/index.ts";
import type { Change, Content } from "../model/change.ts";
import type { Unchecked } from "../model/finding.ts";
import { PORTABLE } from "../model/layout.ts";
import { cached } from "../model/maps.ts";
import type { Repo } from "../system/git/repo.ts";

export interface Options extends Requests {
  /** Gates that need the whole tree run only where this gives it. */
  repo?: Repo | undefined;
  /** The names of the gates that are asked for. By default, all. */
  gates?: readonly string[];
  /** The gates that there are. */
  list?: Gate[];
  strict?: boolean | undefined;
  /** The time, in milliseconds since the epoch, after which what remains is left unchecked. */
  deadline?: number | undefined;
  /** What the caller already knows to be unchecked. */
  notChecked?: Unchecked[];
}

export const listOf = ({ list = ALL_GATES }: Options): Gate[] => list;

export function isWanted(gate: Gate, { gates, onlySecrets }: Options): boolean {
  if (onlySecrets && !gate.findsSecrets) return false;
  return gate.isExtra || (gates?.includes(gate.name) ?? true);
}

/** Past this, the texts of a change would take more memory than reading them again takes time. */
const MOST_KEPT_FILES = 300;

/** For gates that write nothing. Each of them reads the changed files. */
export function readOnce(change: Change): Change {
  const kept = new Set(change.paths.length > MOST_KEPT_FILES ? [] : change.paths);
  const contents = new Map<string, Content>();
  const read = (path: string): Content =>
    kept.has(path) ? cached(contents, path, () => change.read(path)) : change.read(path);
  return { ...change, read };
}

export function contextOf(change: Change, policy: Policy, options: Options): GateContext {
  const withOpenFindings = [...change.paths, ...change.leftOpen.map(({ finding }) => finding.file)];
  const statics = listOf(options).filter(({ stage }) => stage === "static");
  return {
    change,
    paths: [...new Set(withOpenFindings)].filter(
      (path) => path !== PORTABLE && !policy.ignores(path),
    ),
    policy,
    requests: options,
    repo: options.repo,
    deadline: options.deadline ?? Infinity,
    isWholeCheck: statics.every((gate) => isWanted(gate, options)),
  };
}
