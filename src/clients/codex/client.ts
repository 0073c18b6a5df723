import type { Client } from "../contract.ts";

export const codex: Client = {
  name: "codex",
  title: "Codex CLI",
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: false },
  settingsFiles: { shared: ".codex/hooks.json", switches: [".codex/config.toml"] },
  signs: [".codex"],
  reads: { skills: ".agents/skills", instructions: "AGENTS.md" },
  isPrivateVariable: () => false,
  isAgentShell: (env) => Boolean(env.CODEX_THREAD_ID),
  conversationOfShell: (env) => env.CODEX_THREAD_ID,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
