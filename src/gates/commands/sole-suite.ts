import type { Policy } from "../../config/policy.ts";
import type { Tree } from "../../graph/tree.ts";
import { type Suite, suitesOf } from "../../runners/index.ts";
import type { Job } from "./job.ts";

/** The suite behind a command, unless it has none or several. */
export function soleSuiteOf({ name }: Job, policy: Policy, tree: Tree): Suite | undefined {
  const [suite, other] = suitesOf(policy, tree).suites.filter(({ command }) => command === name);
  return other ? undefined : suite;
}
