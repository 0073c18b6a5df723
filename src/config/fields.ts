import * as v from "valibot";

export function described<S extends v.GenericSchema>(schema: S, text: string) {
  return v.pipe(schema, v.description(text));
}

const WHOLE = "must be a whole number, 1 or more";
export const Count = v.pipe(v.number(WHOLE), v.integer(WHOLE), v.minValue(1, WHOLE));
export const Text = v.pipe(v.string("must be text"), v.nonEmpty("must not be empty"));
export const List = v.array(Text, "must be a list, as in [a, b]");
export const SECTION = "must be a set of `key: value` lines";

export const Seconds = v.pipe(
  v.number("must be a number of seconds"),
  v.gtValue(0, "must be more than 0"),
);
export const Variables = v.record(
  v.string(),
  v.pipe(v.union([v.string(), v.number(), v.boolean()], "must be text"), v.transform(String)),
  SECTION,
);

/** The time to match grows with a name's length to the power of its stars. */
const MOST_STARS = 4;
export const Glob = v.pipe(
  Text,
  v.check(
    (glob) => glob.split(/[/,|]/).every((name) => name.split(/\*+/).length <= MOST_STARS + 1),
    `must have at most ${MOST_STARS} stars in one name`,
  ),
);
export const GlobList = v.array(Glob, "must be a list, as in [a, b]");

/** One glob, or a list of them. */
export const Globs = v.pipe(
  v.union([Glob, v.pipe(GlobList, v.nonEmpty())], "must be a glob or a list of globs"),
  v.transform((given) => [given].flat()),
);
export const Flag = v.boolean("must be true or false");

export function isRegex(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
