import type { Client } from "../contract.ts";

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: true },
  settingsFiles: { shared: ".gemini/settings.json" },
  signs: [".gemini"],
  reads: { skills: ".agents/skills", instructions: "GEMINI.md" },
  isPrivateVariable: () => false,
  isAgentShell: (env) => Boolean(env.GEMINI_CLI),
  conversationOfShell: () => undefined,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
