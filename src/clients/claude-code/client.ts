import type { Client } from "../contract.ts";
import { HOOK_EVENTS, SETTINGS_FILES } from "./names.ts";
import { weakening } from "./settings.ts";

export const claudeCode: Client = {
  name: "claude-code",
  stopTimeout: HOOK_EVENTS.Stop.timeout,
  abilities: { refusesEdits: true, relaysEditFeedback: true, repeatsBlockAsPrompt: false },
  settingsFiles: SETTINGS_FILES,
  weakening,
  // They would let a project's command speak to the conversation.
  isPrivateVariable: (name) => name.startsWith("CLAUDE_CODE_MESSAGING_"),
  isAgentShell: (env) => Boolean(env.CLAUDECODE),
  conversationOfShell: (env) => env.CLAUDE_CODE_SESSION_ID,
  protocol: () => import("./protocol.ts"),
  setUp: () => import("./set-up.ts"),
};
