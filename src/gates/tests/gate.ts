import type { Gate } from "../gate.ts";

export const tests: Gate = {
  name: "commands",
  title: "further runs of the tests",
  stage: "tests",
  compares: "runs",
  waivers: "none",
  wording: "names-subject",
  async check(context) {
    const { change, policy } = context;
    const [baseline] = change.references;
    const hasCommands = Object.keys(policy.config.commands).length > 0;
    if (!baseline || change.paths.length === 0 || !hasCommands) return undefined;
    return (await import("./index.ts")).checkTests(context, baseline);
  },
};
