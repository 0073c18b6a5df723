import { parse as parseToml } from "smol-toml";
import type { SetUp } from "../contract.ts";
import { setUpOf, shellLineFor } from "../hook-set-up.ts";

const EDIT_TOOLS = "apply_patch";
const CONFIG = ".codex/config.toml";

function turnsHooksOff(config = ""): boolean {
  try {
    const { hooks, codex_hooks } = Object(parseToml(config).features);
    return hooks === false || codex_hooks === false;
  } catch {
    // Codex does not start with such a file.
    return false;
  }
}

const hooks = setUpOf({
  format: {
    events: {
      SessionStart: { timeout: 60 },
      UserPromptSubmit: { timeout: 60 },
      PreToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      PostToolUse: { timeout: 60, matcher: EDIT_TOOLS },
      Stop: { timeout: 600 },
    },
    stopEvent: "Stop",
    isGrouped: true,
    timeout: { key: "timeout", perSecond: 1, usual: 600 },
    handlerOf: () => ({ type: "command", command: shellLineFor("codex") }),
    offSwitch: () => undefined,
  },
  files: [".codex/hooks.json"],
  trustStep:
    "trust this folder when Codex asks, then approve notyet's hooks under /hooks, and again whenever they change",
  sampleEvent: (kind, cwd) => ({
    hook_event_name: kind === "prompt" ? "UserPromptSubmit" : "Stop",
    session_id: "doctor",
    cwd,
  }),
});

export const setUp: SetUp = {
  ...hooks,
  weakening(path, before, after) {
    if (path !== CONFIG) return hooks.weakening(path, before, after);
    return turnsHooksOff(after) && !turnsHooksOff(before) ? "turns Codex's hooks off" : undefined;
  },
  inspect(root, read) {
    const found = hooks.inspect(root, read);
    return turnsHooksOff(read(CONFIG))
      ? { ...found, problems: [`${CONFIG} turns hooks off.`, ...found.problems] }
      : found;
  },
};
