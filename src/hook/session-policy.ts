import { type Policy, readPolicy } from "../config/policy.ts";
import { describeFailure } from "../model/failure.ts";
import type { Unchecked } from "../model/finding.ts";
import { policyFilesOf, type Session } from "./session.ts";

/** The policy in force for a conversation, with whatever keeps its verdict from being the one that the user asked for. */
export function policyOf(session: Session): { policy: Policy; gaps: Unchecked[] } {
  const gaps: Unchecked[] = [];
  if (session.recovered) {
    gaps.push({
      check: "baseline",
      cause: "notyet's state was damaged, so commits made in this turn may be missed; run `notyet check --base REF`",
    });
  }
  if (session.policyError) gaps.push({ check: "config", cause: session.policyError.replace(/\.$/, "") });
  try {
    return { policy: readPolicy(policyFilesOf(session)), gaps };
  } catch (error) {
    return { policy: readPolicy({}), gaps: [...gaps, { check: "config", cause: describeFailure(error).replace(/\.$/, "") }] };
  }
}
