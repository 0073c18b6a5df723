import type { Gate } from "../gate.ts";
import { bearsOnRows } from "./rows/file-names.ts";

export const security: Gate = {
  name: "security",
  stage: "static",
  compares: "files",
  // Its scan is cached with them, and it also tells of those that waive nothing.
  waivers: "own",
  afterEdit: "file",
  findsSecrets: true,
  check: async (context) => (await import("./scanner.ts")).scannerFor(context),
};

/** Who may reach a table rests on all migrations together, so this part compares whole trees. */
export const rowSecurity: Gate = {
  name: "security",
  stage: "static",
  compares: "trees",
  waivers: "own",
  afterEdit: "file",
  async check(context) {
    const { paths, policy } = context;
    if (policy.config.rules["row-security-off"] === "off" || !paths.some(bearsOnRows))
      return undefined;
    return (await import("./rows/index.ts")).checkRows(context);
  },
};

/** The one rule of the gate whose findings are differences between two versions already. */
export const removedGuards: Gate = {
  name: "security",
  stage: "static",
  compares: "nothing",
  waivers: "applied",
  // In the middle of a turn, a guard may be on its way to another file.
  check: async (context) =>
    context.requests.isMidTurn || context.requests.onlySecrets
      ? undefined
      : (await import("./guards/check.ts")).checkGuards(context),
};
