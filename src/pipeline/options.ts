import type { Policy } from "../config/policy.ts";
import type { Gate, GateContext, Requests } from "../gates/gate.ts";
import { ALL_GATES } from "../gates/index.ts";
import type { Change } from "../model/change.ts";
import type { Unchecked } from "../model/finding.ts";
import { PORTABLE } from "../model/layout.ts";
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
