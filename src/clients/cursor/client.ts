import type { Client } from "../contract.ts";

export const cursor: Client = {
  name: "cursor",
  title: "Cursor",
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: true },
  settingsFiles: { shared: ".cursor/hooks.json" },
  signs: [".cursor"],
  reads: { skills: ".agents/skills", instructions: "AGENTS.md" },
  isSenderOf: (payload) => "conversation_id" in payload,
  isPrivateVariable: () => false,
  isAgentShell: (env) => Boolean(env.CURSOR_AGENT),
  conversationOfShell: () => undefined,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
