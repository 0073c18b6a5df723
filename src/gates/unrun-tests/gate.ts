import type { Gate } from "../gate.ts";

/** To the user, a suite that nothing runs is a command that is missing. */
export const unrunTests: Gate = {
  name: "commands",
  stage: "tests",
  compares: "runs",
  onlyReads: true,
  waivers: "none",
  wording: "names-subject",
  async check({ change, paths, policy, run }) {
    if (run.turnStart === undefined || paths.length === 0) return undefined;
    return (await import("./index.ts")).noteUnrunTests(run.repo, policy.config, paths, change);
  },
};
