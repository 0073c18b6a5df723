import type { Gate } from "../gate.ts";

export const commands: Gate = {
  name: "commands",
  stage: "commands",
  compares: "runs",
  waivers: "none",
  wording: "names-subject",
  async check({ change, policy, run }) {
    if (change.paths.length === 0 || Object.keys(policy.config.commands).length === 0)
      return undefined;
    const result = await (await import("./index.ts")).runCommands(policy, run);
    const timings = [...result.seconds].map(([name, seconds]) => ({
      gate: "commands",
      what: `\`${name}\``,
      seconds,
    }));
    return result.due.length > 0 ? { ...result, notes: { timings } } : undefined;
  },
};
