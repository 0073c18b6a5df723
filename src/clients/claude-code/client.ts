import type { Client } from "../contract.ts";
import { SETTINGS_FILES } from "./names.ts";

export const claudeCode: Client = {
  name: "claude-code",
  title: "Claude Code",
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: false },
  settingsFiles: SETTINGS_FILES,
  signs: [".claude"],
  reads: { skills: ".claude/skills" },
  // They would let a project's command speak to the conversation.
  isPrivateVariable: (name) => name.startsWith("CLAUDE_CODE_MESSAGING_"),
  isAgentShell: (env) => Boolean(env.CLAUDECODE),
  conversationOfShell: (env) => env.CLAUDE_CODE_SESSION_ID,
  protocol: () => import("./protocol.ts"),
  setUp: async () => (await import("./set-up.ts")).setUp,
};
