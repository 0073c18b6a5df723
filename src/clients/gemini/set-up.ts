import { setUpOf, shellLineFor } from "../hook-set-up.ts";

const EDIT_TOOLS = "write_file|replace";

export const setUp = setUpOf({
  format: {
    events: {
      SessionStart: { timeout: 60 },
      BeforeAgent: { timeout: 60 },
      BeforeTool: { timeout: 60, matcher: EDIT_TOOLS },
      AfterTool: { timeout: 60, matcher: EDIT_TOOLS },
      AfterAgent: { timeout: 600 },
    },
    stopEvent: "AfterAgent",
    isGrouped: true,
    allowsComments: true,
    timeout: { key: "timeout", perSecond: 1000, usual: 60 },
    handlerOf: () => ({ name: "notyet", type: "command", command: shellLineFor("gemini") }),
    offSwitch({ hooksConfig }) {
      const { enabled, disabled } = Object(hooksConfig);
      if (enabled === false) return "hooksConfig.enabled to false";
      return /notyet/.test(String(disabled)) ? "notyet among hooksConfig.disabled" : undefined;
    },
  },
  files: [".gemini/settings.json"],
  trustStep:
    "trust this folder when Gemini asks; with no terminal, set GEMINI_CLI_TRUST_WORKSPACE=true",
  sampleEvent: (kind, cwd) => ({
    hook_event_name: kind === "prompt" ? "BeforeAgent" : "AfterAgent",
    session_id: "doctor",
    cwd,
  }),
});
