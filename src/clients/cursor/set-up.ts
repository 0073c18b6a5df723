import { setUpOf, shellLineFor } from "../hook-set-up.ts";

const EDIT_TOOLS = "Write|Edit|StrReplace";

export const setUp = setUpOf({
  format: {
    events: {
      sessionStart: { timeout: 60 },
      beforeSubmitPrompt: { timeout: 60 },
      preToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      postToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      stop: { timeout: 600 },
    },
    stopEvent: "stop",
    isGrouped: false,
    head: { version: 1 },
    timeout: { key: "timeout", perSecond: 1, usual: 60 },
    // notyet counts its own blocks, and Cursor's limit would end a turn without a word.
    handlerOf: (_, event) => ({
      command: shellLineFor("cursor"),
      ...(event === "stop" ? { loop_limit: 1000 } : {}),
    }),
    offSwitch: () => undefined,
  },
  files: [".cursor/hooks.json"],
  trustStep: "trust this workspace, and look for notyet under Settings, Hooks",
  sampleEvent: (kind, cwd) => ({
    hook_event_name: kind === "prompt" ? "beforeSubmitPrompt" : "stop",
    conversation_id: "doctor",
    workspace_roots: [cwd],
  }),
});
