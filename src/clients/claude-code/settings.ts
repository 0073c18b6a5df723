import * as v from "valibot";
import { causeOf, Failure } from "../../model/failure.ts";

const notAList = v.custom<object>((value) => !Array.isArray(value), "Expected an object");
const Handler = v.looseObject({
  type: v.string(),
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string())),
});
const Group = v.looseObject({ matcher: v.optional(v.string()), hooks: v.array(Handler) });
const Hooks = v.record(v.string(), v.array(Group));
const Settings = v.looseObject({
  hooks: v.optional(Hooks),
  disableAllHooks: v.optional(v.boolean()),
});
export type Settings = v.InferOutput<typeof Settings> & { env?: Record<string, unknown> };
export type Group = v.InferOutput<typeof Group>;
export type Handler = v.InferOutput<typeof Handler>;

/**
 * The parsed value is returned as it was written: the schema's own output would reorder the user's
 * keys.
 */
export function parseSettings(path: string, text: string | undefined): Settings {
  let settings: unknown;
  try {
    settings = JSON.parse(text?.trim() || "{}");
  } catch (error) {
    throw new Failure("settings", `${path} is not valid JSON (${causeOf(error)})`);
  }
  const hooks = (settings as Settings | null)?.hooks;
  const [issue] =
    v.safeParse(Settings, settings).issues ??
    [settings, hooks].flatMap((part) => v.safeParse(notAList, part).issues ?? []);
  if (issue)
    throw new Failure(
      "settings",
      `${path} is malformed at \`${v.getDotPath(issue) ?? "the top"}\`: ${issue.message}`,
    );
  return settings as Settings;
}

export function commandLineOf({ command = "", args = [] }: Handler): string[] {
  return [command, ...args];
}

export function isOwnHandler(handler: Handler): boolean {
  return commandLineOf(handler).some((word) =>
    /\.claude[\\/]hooks[\\/]notyet(\.sh|\.exe|\.mjs)?$/.test(word),
  );
}

export interface Registration {
  event: string;
  matcher: string | undefined;
  handler: Handler;
}

export function registrations(settings: Settings): Registration[] {
  return Object.entries(settings.hooks ?? {}).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.filter(isOwnHandler).map((handler) => ({ event, matcher, handler })),
    ),
  );
}

/** The setting by which this file turns notyet off as a whole, if any. */
export function offSwitch(settings: Settings): string | undefined {
  if (settings.disableAllHooks) return "disableAllHooks";
  return settings.env?.NOTYET === "off" ? "NOTYET=off" : undefined;
}

function parsedOrUndefined(text: string | undefined): Settings | undefined {
  try {
    return parseSettings("", text);
  } catch {
    return undefined;
  }
}

/** Key order, and a longer timeout, leave a registration as strong as it was. */
function keeps(now: Registration, old: Registration): boolean {
  const essence = ({ event, matcher, handler }: Registration): string =>
    JSON.stringify([event, matcher, Object.entries({ ...handler, timeout: 0 }).sort()]);
  return (
    essence(now) === essence(old) && !(Number(now.handler.timeout) < Number(old.handler.timeout))
  );
}

/** How an edit of a settings file weakens notyet, in words; undefined when it does not. */
export function weakening(
  before: string | undefined,
  after: string | undefined,
): string | undefined {
  const old = parsedOrUndefined(before) ?? {};
  const now = parsedOrUndefined(after);
  if (!now) {
    const hadHooks = registrations(old).length > 0;
    return hadHooks ? "makes the file invalid, which drops notyet's hooks" : undefined;
  }
  if (offSwitch(now) && !offSwitch(old)) return `sets ${offSwitch(now)}`;
  const lost = registrations(old).filter(
    (entry) => !registrations(now).some((other) => keeps(other, entry)),
  );
  return lost.length > 0
    ? `removes or alters notyet's hook for ${lost.map(({ event }) => event).join(", ")}`
    : undefined;
}
