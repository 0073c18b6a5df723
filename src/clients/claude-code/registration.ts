import { applyEdits, modify } from "jsonc-parser";
import { HOOK_ARGUMENT, HOOK_EVENTS } from "./names.ts";
import { type Group, type Handler, isOwnHandler, parseSettings } from "./settings.ts";

type Hooks = Record<string, Group[]>;

/** Rewrites only the `hooks` value, so that the rest of the file keeps its bytes. */
function withHooks(text: string, before: Hooks | undefined, after: Hooks): string {
  if (JSON.stringify(before ?? {}) === JSON.stringify(after)) return text;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  const source = text.trim() ? text : "{}\n";
  return applyEdits(
    source,
    modify(source, ["hooks"], Object.keys(after).length > 0 ? after : undefined, {
      formattingOptions,
    }),
  );
}

/**
 * Adds notyet's hook to each event that lacks it. An entry that is there stays as the user has it,
 * but for a forced command.
 */
export function register(
  path: string,
  text: string,
  [command, ...leading]: string[],
  isForced: boolean,
): string {
  const call = { command, args: [...leading, HOOK_ARGUMENT] };
  const forced = (handler: Handler): Handler =>
    isForced && isOwnHandler(handler) ? { ...handler, ...call } : handler;
  const before = parseSettings(path, text).hooks;
  const hooks: Hooks = { ...before };
  for (const [event, { timeout, ...filter }] of Object.entries(HOOK_EVENTS)) {
    const groups = (hooks[event] ?? []).map((group) => ({
      ...group,
      hooks: group.hooks.map(forced),
    }));
    const isRegistered = groups.some((group) => group.hooks.some(isOwnHandler));
    hooks[event] = isRegistered
      ? groups
      : [...groups, { ...filter, hooks: [{ type: "command", ...call, timeout }] }];
  }
  return withHooks(text, before, hooks);
}

export function unregister(path: string, text: string): string | undefined {
  const before = parseSettings(path, text).hooks;
  const hooks: Hooks = {};
  for (const [event, groups] of Object.entries(before ?? {})) {
    const kept = groups
      .filter((group) => group.hooks.length === 0 || !group.hooks.every(isOwnHandler))
      .map((group) => ({
        ...group,
        hooks: group.hooks.filter((handler) => !isOwnHandler(handler)),
      }));
    if (kept.length > 0 || groups.length === 0) hooks[event] = kept;
  }
  const after = withHooks(text, before, hooks);
  const isEmptied = after !== text && /^\s*\{\s*\}\s*$/.test(after);
  return isEmptied ? undefined : after;
}
