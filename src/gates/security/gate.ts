import type { Gate } from "../gate.ts";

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
