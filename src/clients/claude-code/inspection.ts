import { homedir } from "node:os";
import { join } from "node:path";
import { causeOf } from "../../model/failure.ts";
import type { Inspection } from "../contract.ts";
import { HOOK_ARGUMENT, HOOK_EVENTS, PROJECT_FOLDER, SETTINGS_FILES } from "./names.ts";
import {
  commandLineOf,
  offSwitch,
  parseSettings,
  type Registration,
  registrations,
} from "./settings.ts";

function userSettings(): string {
  return join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"), "settings.json");
}

function works({ event, matcher, handler }: Registration): boolean {
  if (handler.args?.at(-1) !== HOOK_ARGUMENT || handler.async) return false;
  if (!matcher || matcher === "*") return true;
  const tools = matcher.split("|");
  return event.endsWith("ToolUse") && tools.includes("Write") && tools.includes("Edit");
}

function programOf(found: Registration[], root: string): string[] | undefined {
  const handler = found.findLast(({ event }) => event === "Stop")?.handler;
  if (!handler) return undefined;
  const words = commandLineOf(handler).map((word) => word.replace(PROJECT_FOLDER, () => root));
  return words.length > 1 ? words.slice(0, -1) : words;
}

export function inspect(root: string, read: (path: string) => string | undefined): Inspection {
  const found: Registration[] = [];
  const problems: string[] = [];
  for (const path of [SETTINGS_FILES.shared, SETTINGS_FILES.local, userSettings()]) {
    try {
      const settings = parseSettings(path, read(path));
      if (offSwitch(settings)) problems.push(`${path} sets ${offSwitch(settings)}.`);
      found.push(...registrations(settings));
    } catch (error) {
      problems.push(`${causeOf(error)}; the client drops every hook in such a file.`);
    }
  }
  const events = Object.keys(HOOK_EVENTS);
  const working = found.filter(works).map(({ event }) => event);
  const missing = events.filter((event) => !working.includes(event));
  if (missing.length > 0)
    problems.push(
      `No working hook is registered for ${missing.join(", ")}.`,
      "Remove any altered entry and run `notyet init`.",
    );
  const summary = `hooks are registered for all ${events.length} events`;
  return { problems, summary, program: programOf(found, root) };
}
