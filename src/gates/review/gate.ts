import type { Effort } from "../../model/rule.ts";
import type { Gate } from "../gate.ts";

declare module "../gate.ts" {
  interface Requests {
    /** The review rules to run, in place of those that the config raises. */
    review?: Map<string, Effort>;
  }
}

export const review: Gate = {
  name: "review",
  isExtra: true,
  stage: "static",
  compares: "files",
  waivers: "applied",
  async check(context) {
    const { policy, requests, isWholeCheck } = context;
    const mayRaise = isWholeCheck && Object.keys(policy.config.rules).length > 0;
    const raised = mayRaise ? (await import("./selection.ts")).raisedRules(policy) : undefined;
    const selection = requests.review ?? raised;
    if (!selection?.size) return undefined;
    return (await import("./index.ts")).reviewerFor(context, selection);
  },
};
