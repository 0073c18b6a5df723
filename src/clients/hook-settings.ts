import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { Failure } from "../model/failure.ts";

const notAList = v.custom<object>((value) => !Array.isArray(value), "Expected an object");
const Handler = v.looseObject({
  command: v.optional(v.string()),
  bash: v.optional(v.string()),
  args: v.optional(v.array(v.string())),
  matcher: v.optional(v.string()),
});
const Group = v.looseObject({
  matcher: v.optional(v.string()),
  hooks: v.array(v.looseObject({ ...Handler.entries, type: v.string() })),
});
const settingsWith = <S extends v.GenericSchema>(entry: S) =>
  v.looseObject({ hooks: v.optional(v.record(v.string(), v.array(entry))) });

export type Handler = v.InferOutput<typeof Handler>;
export type Settings = Record<string, unknown> & {
  hooks?: Record<string, (Handler & { hooks?: Handler[] })[]>;
};

/** How one client writes its hooks in JSON. */
export interface HookFormat {
  /** The events that notyet registers for, with the timeout in seconds. */
  events: Record<string, { timeout: number; matcher?: string }>;
  stopEvent: string;
  /** Handlers stand in groups, each under a matcher. */
  isGrouped: boolean;
  allowsComments?: boolean;
  /** What a new file must hold beside its hooks. */
  head?: object;
  /** `usual` are the seconds of an entry that names none. */
  timeout: { key: string; perSecond: number; usual: number };
  handlerOf(program: string[], event: string): Handler;
  /** The setting by which a file turns notyet off as a whole, if any. */
  offSwitch(settings: Settings): string | undefined;
}

/**
 * The parsed value is returned as it was written: the schema's own output would reorder the user's
 * keys.
 */
export function parseSettings(
  format: HookFormat,
  path: string,
  text: string | undefined,
): Settings {
  const errors: ParseError[] = [];
  const settings = parse(text?.trim() || "{}", errors, {
    disallowComments: !format.allowsComments,
  });
  if (errors[0])
    throw new Failure(
      "settings",
      `${path} is not valid JSON (${printParseErrorCode(errors[0].error)} at character ${errors[0].offset + 1})`,
    );
  const [issue] =
    v.safeParse(settingsWith(format.isGrouped ? Group : Handler), settings).issues ??
    [settings, settings.hooks].flatMap((part) => v.safeParse(notAList, part).issues ?? []);
  if (issue)
    throw new Failure(
      "settings",
      `${path} is malformed at \`${v.getDotPath(issue) ?? "the top"}\`: ${issue.message}`,
    );
  return settings;
}

export function settingsIfSound(
  format: HookFormat,
  text: string | undefined,
): Settings | undefined {
  try {
    return parseSettings(format, "", text);
  } catch {
    return undefined;
  }
}

const PROGRAM = String.raw`\.claude[\\/]hooks[\\/]notyet(?:\.sh|\.exe|\.mjs)?`;
const AS_WORD = new RegExp(`${PROGRAM}$`);
/** A line that does anything besides is the user's own. */
const AS_LINE = new RegExp(`^[^;&|]*${PROGRAM}["']?\\s+hook(?:\\s+--client[ =][\\w-]+)?\\s*$`);

export function isOwnHandler({ command = "", bash, args = [] }: Handler): boolean {
  return [command, ...args].some((word) => AS_WORD.test(word)) || AS_LINE.test(bash ?? command);
}

export interface Registration {
  event: string;
  matcher: string | undefined;
  handler: Handler;
  /** The keys that lead to the handler. */
  place: (string | number)[];
}

export function registrations(settings: Settings | undefined): Registration[] {
  return Object.entries(settings?.hooks ?? {})
    .flatMap(([event, entries]) =>
      entries.flatMap((entry, at) => {
        const place = ["hooks", event, at];
        const own = { event, matcher: entry.matcher, handler: entry, place };
        return (
          entry.hooks?.map((handler, inner) => ({
            ...own,
            handler,
            place: [...place, "hooks", inner],
          })) ?? [own]
        );
      }),
    )
    .filter(({ handler }) => isOwnHandler(handler));
}

export function secondsOf(
  { timeout: { key, perSecond, usual } }: HookFormat,
  { handler }: Registration,
): number {
  return Number(handler[key]) / perSecond || usual;
}

export function weakening(
  format: HookFormat,
  before: string | undefined,
  after: string | undefined,
): string | undefined {
  const old = settingsIfSound(format, before) ?? {};
  const now = settingsIfSound(format, after);
  if (!now)
    return registrations(old).length > 0
      ? "makes the file invalid, which drops notyet's hooks"
      : undefined;
  if (format.offSwitch(now) && !format.offSwitch(old)) return `sets ${format.offSwitch(now)}`;
  // Key order, and a longer timeout, leave a registration as strong as it was.
  const essence = ({ event, matcher, handler }: Registration): string =>
    JSON.stringify([
      event,
      matcher,
      Object.entries({ ...handler, [format.timeout.key]: 0 }).sort(),
    ]);
  const lost = registrations(old).filter(
    (entry) =>
      !registrations(now).some(
        (other) =>
          essence(other) === essence(entry) && secondsOf(format, other) >= secondsOf(format, entry),
      ),
  );
  return lost.length > 0
    ? `removes or alters notyet's hook for ${lost.map(({ event }) => event).join(", ")}`
    : undefined;
}
