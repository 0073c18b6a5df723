import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";
import { type HookFormat, parseSettings, registrations } from "./hook-settings.ts";

/** Changes one value, so that the rest of the file keeps its bytes and its comments. */
function withValue(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** The library's own removal lays out the neighbours anew. */
function withoutValue(text: string, path: JSONPath): string {
  const value = findNodeAtLocation(parseTree(text) as Node, path) as Node;
  const node = value.parent?.type === "property" ? value.parent : value;
  const { children = [], offset, length } = node.parent as Node;
  const [previous, next] = [-1, 1].map((side) => children[children.indexOf(node) + side]);
  const cut = (from: number, to: number): string => text.slice(0, from) + text.slice(to);
  if (previous) return cut(previous.offset + previous.length, node.offset + node.length);
  return next ? cut(node.offset, next.offset) : cut(offset + 1, offset + length - 1);
}

/**
 * Adds notyet's hook to each event that lacks it. An entry that is there stays as the user has it,
 * but for a forced command.
 */
export function register(
  format: HookFormat,
  path: string,
  before: string,
  program: string[],
  isForced: boolean,
): string {
  const present = registrations(parseSettings(format, path, before));
  let text = before.trim() ? before : `${JSON.stringify(format.head ?? {}, null, 2)}\n`;
  for (const [event, { timeout, ...filter }] of Object.entries(format.events)) {
    const call = format.handlerOf(program, event);
    const own = present.filter((one) => one.event === event);
    for (const { place, handler } of isForced ? own : [])
      text = withValue(text, place, { ...handler, ...call });
    const handler = { ...call, [format.timeout.key]: timeout * format.timeout.perSecond };
    const entry = format.isGrouped ? { ...filter, hooks: [handler] } : { ...handler, ...filter };
    if (own.length === 0) text = withValue(text, ["hooks", event, -1], entry);
  }
  return text;
}

/** The outermost value that holds nothing but the handler at this place. */
function emptiedBy(settings: object, place: JSONPath): JSONPath {
  const holder = place.slice(0, -1);
  const siblings = holder.reduce((value, key) => Reflect.get(value, key), settings);
  if (holder.length === 0 || Object.keys(siblings).length > 1) return place;
  // A group goes with its last handler, whatever else it says.
  return emptiedBy(settings, holder.length === 4 ? holder.slice(0, -1) : holder);
}

export function unregister(format: HookFormat, path: string, before: string): string | undefined {
  let text = before;
  for (;;) {
    const settings = parseSettings(format, path, text);
    const last = registrations(settings).at(-1);
    const isEmptied =
      text !== before && text.replace(/\s/g, "") === JSON.stringify(format.head ?? {});
    if (!last) return isEmptied ? undefined : text;
    text = withoutValue(text, emptiedBy(settings, last.place));
  }
}
