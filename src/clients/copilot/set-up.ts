import { setUpOf, shellLineFor } from "../hook-set-up.ts";
import { SETTINGS_FILES } from "./names.ts";

const EDIT_TOOLS = "Write|Edit|apply_patch";
const { shared, switches } = SETTINGS_FILES;

export const setUp = setUpOf({
  format: {
    events: {
      SessionStart: { timeout: 60 },
      UserPromptSubmit: { timeout: 60 },
      PreToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      PostToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      Stop: { timeout: 600 },
    },
    stopEvent: "Stop",
    isGrouped: false,
    allowsComments: true,
    head: { version: 1 },
    timeout: { key: "timeoutSec", perSecond: 1, usual: 30 },
    handlerOf: () => ({ type: "command", bash: shellLineFor("copilot") }),
    offSwitch: ({ disableAllHooks }) => (disableAllHooks ? "disableAllHooks" : undefined),
  },
  files: [shared, ...switches],
  trustStep: "trust this folder when Copilot asks; with no terminal, set COPILOT_ALLOW_ALL=true",
  sampleEvent: (kind, cwd) => ({
    hook_event_name: kind === "prompt" ? "UserPromptSubmit" : "Stop",
    session_id: "doctor",
    cwd,
  }),
});
