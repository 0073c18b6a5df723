import { manuals } from "../../generated/manuals.ts";
import type { Policy } from "../config/policy.ts";
import type { RuleManual } from "../model/rule.ts";

type Listed = Omit<RuleManual, "severity"> & { severity: string };

/** The built-in rules, then the user's own. */
export function manualsOf({ customRules }: Policy): Listed[] {
  const own = customRules.map(({ id, severity, message, note, source }): Listed => {
    const reports = `The code that matches the rule at ${source.path}:${source.lineOf(["id"])}.`;
    return {
      id,
      gate: "security",
      severity,
      title: message.trim(),
      why: "",
      reports,
      leaves: "",
      fix: note?.trim() ?? "",
      examples: [],
    };
  });
  return [...manuals, ...own];
}
