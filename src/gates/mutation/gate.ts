import type { Gate } from "../gate.ts";

declare module "../gate.ts" {
  interface Requests {
    /** Every mutant is tried, however long that takes. */
    triesAllMutants?: boolean;
  }
}

/** To the user, it tells more about the commands that ran their tests. */
export const mutation: Gate = {
  name: "commands",
  title: "the mutants",
  stage: "tests",
  compares: "runs",
  waivers: "none",
  wording: "names-subject",
  async check(context) {
    const { change, policy, requests } = context;
    const { mutation, commands, rules } = policy.config;
    const isOn = mutation.budget > 0 && rules["mutant-survived"] !== "off";
    const hasWork =
      change.paths.length > 0 && change.references.length > 0 && Object.keys(commands).length > 0;
    if (!requests.triesAllMutants && !(isOn && hasWork)) return undefined;
    const seconds = requests.triesAllMutants ? Infinity : mutation.budget;
    return (await import("./index.ts")).mutateChange(context, seconds);
  },
};
