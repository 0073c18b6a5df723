export const SETTINGS_FILES = {
  shared: ".claude/settings.json",
  local: ".claude/settings.local.json",
};

export const EDIT_TOOLS = ["Write", "Edit", "MultiEdit"];

/** The events that notyet registers for, with the timeout in seconds. */
export const HOOK_EVENTS = {
  SessionStart: { timeout: 60 },
  UserPromptSubmit: { timeout: 60 },
  PreToolUse: { timeout: 60, matcher: EDIT_TOOLS.join("|") },
  PostToolUse: { timeout: 60, matcher: EDIT_TOOLS.join("|") },
  Stop: { timeout: 600 },
  SubagentStop: { timeout: 600 },
  ConfigChange: { timeout: 60 },
} satisfies Record<string, { timeout: number; matcher?: string }>;
