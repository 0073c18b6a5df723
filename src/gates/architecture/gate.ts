import type { Gate } from "../gate.ts";

export const architecture: Gate = {
  name: "architecture",
  stage: "static",
  compares: "trees",
  waivers: "applied",
  afterEdit: "turn",
  wording: "gives-reason",
  async check(context) {
    const { repo, policy } = context;
    const declared = policy.config.architecture;
    if (!repo || !declared) return undefined;
    return (await import("./index.ts")).checkArchitecture(declared, repo, context);
  },
};
