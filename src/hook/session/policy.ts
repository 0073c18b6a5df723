import { BUILD_ID } from "../../../generated/build-id.ts";
import { globMatcher } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import { describeFailure } from "../../model/failure.ts";
import type { Unchecked } from "../../model/finding.ts";
import { policyFilesOf, type Session } from "./record.ts";

const BASELINE_LOST =
  "notyet's state was damaged or git has pruned the turn's first commit, " +
  "so commits made in this turn may be missed; run `notyet check --base REF`";

/**
 * The policy in force for a conversation, with whatever keeps its verdict from being the one that
 * the user asked for.
 */
export async function policyOf(
  session: Session,
  isEdit = false,
): Promise<{ policy: Policy; notChecked: Unchecked[] }> {
  const notChecked: Unchecked[] = [];
  if (session.recovered) {
    notChecked.push({ check: "baseline", cause: BASELINE_LOST });
  }
  if (session.policyError)
    notChecked.push({ check: "config", cause: session.policyError.replace(/\.$/, "") });
  const config = session.parsed?.build === BUILD_ID ? session.parsed.config : undefined;
  // The text is needed for custom rules, and for findings that point to a line of it.
  if (
    config &&
    config.ruleDirs.length === 0 &&
    !config.architecture &&
    (isEdit || Object.keys({ ...config.commands, ...config.apps }).length === 0)
  ) {
    return {
      policy: { config, customRules: [], ignores: globMatcher(config.ignore), lineOf: () => 1 },
      notChecked,
    };
  }
  const { readPolicy } = await import("../../config/policy.ts");
  try {
    return { policy: readPolicy(policyFilesOf(session)), notChecked };
  } catch (error) {
    return {
      policy: readPolicy({}),
      notChecked: [
        ...notChecked,
        { check: "config", cause: describeFailure(error).replace(/\.$/, "") },
      ],
    };
  }
}
