import type { Client } from "../contract.ts";
import { SETTINGS_FILES } from "./names.ts";

export const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  abilities: {
    refusesEdits: true,
    relaysEditFeedback: true,
    repeatsBlockAsPrompt: true,
    mostBlocks: 7,
  },
  settingsFiles: SETTINGS_FILES,
  signs: [".github/hooks", ".github/copilot", ".github/copilot-instructions.md"],
  reads: { skills: ".claude/skills", instructions: "AGENTS.md" },
  isSenderOf: (payload) => "timestamp" in payload && !("permission_mode" in payload),
  isPrivateVariable: () => false,
  isAgentShell: (env) => Boolean(env.COPILOT_CLI),
  conversationOfShell: (env) => env.COPILOT_AGENT_SESSION_ID,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
