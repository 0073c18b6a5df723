import { manuals } from "../../../generated/manuals.ts";
import type { Policy } from "../../config/policy.ts";
import type { Effort, Focus } from "../../model/rule.ts";
import type { Selection } from "./review-file.ts";

const RULES = manuals.filter(({ gate }) => gate === "review");

export function selectionFor(effort: Effort, focuses: readonly Focus[]): Selection {
  return new Map(
    RULES.filter(({ focus }) => focus && focuses.includes(focus)).map(({ id }) => [id, effort]),
  );
}

/**
 * The review rules that the config makes part of every check. Only their most certain findings
 * count.
 */
export function raisedRules({ config }: Policy): Selection {
  const raised = RULES.filter(
    ({ id }) => config.rules[id] === "block" || config.rules[id] === "disclose",
  );
  return new Map(raised.map(({ id, effort = "low" }) => [id, effort]));
}

export const FIXABLE: Selection = new Map([
  ["leftover-debugger", "low"],
  ["unused-import", "low"],
  ["text-as-html", "high"],
]);
