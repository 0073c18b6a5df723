import type { Client } from "../contract.ts";

export const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: true },
  settingsFiles: { shared: ".opencode/plugins/notyet.js" },
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  reads: { skills: ".claude/skills", instructions: "AGENTS.md" },
  isPrivateVariable: () => false,
  isAgentShell: (env) => Boolean(env.OPENCODE),
  conversationOfShell: () => undefined,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
