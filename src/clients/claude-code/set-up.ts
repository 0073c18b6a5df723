import { homedir } from "node:os";
import { join } from "node:path";
import { setUpOf } from "../hook-set-up.ts";
import type { Settings } from "../hook-settings.ts";
import { HOOK_EVENTS, SETTINGS_FILES } from "./names.ts";

const inProject = (word: string): string =>
  word.startsWith(".claude/") ? `\${CLAUDE_PROJECT_DIR}/${word}` : word;

function offSwitch({ disableAllHooks, env, enabledPlugins }: Settings): string | undefined {
  if (disableAllHooks) return "disableAllHooks";
  if (Object(env).NOTYET === "off") return "NOTYET=off";
  return Object(enabledPlugins)["notyet@notyet"] === false ? "notyet's plugin to false" : undefined;
}

export const setUp = setUpOf({
  format: {
    events: HOOK_EVENTS,
    stopEvent: "Stop",
    isGrouped: true,
    timeout: { key: "timeout", perSecond: 1, usual: 600 },
    handlerOf(program) {
      const [command, ...leading] = program.map(inProject);
      return { type: "command", command, args: [...leading, "hook"] };
    },
    offSwitch,
  },
  files: [SETTINGS_FILES.shared, SETTINGS_FILES.local],
  usersFiles: () => [
    join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"), "settings.json"),
  ],
  rootVariable: /\$\{CLAUDE_PROJECT_DIR\}|\$CLAUDE_PROJECT_DIR/,
  sampleEvent: (kind, cwd) => ({
    hook_event_name: kind === "prompt" ? "UserPromptSubmit" : "Stop",
    session_id: "doctor",
    cwd,
    stop_hook_active: false,
  }),
});
