import { shortened } from "../../../report/plain.ts";
import { unmet } from "../fault.ts";

export const shown = (value: unknown): string =>
  value === undefined ? "(absent)" : shortened(JSON.stringify(value), 400);

/**
 * Where a value departs from an expected subset of it. Each item of an expected list must be some
 * item of the actual one.
 */
function departure(
  expected: unknown,
  actual: unknown,
  path: string,
): [string, unknown, unknown] | undefined {
  const here: [string, unknown, unknown] = [path, expected, actual];
  if (typeof expected !== "object" || expected === null)
    return expected === actual ? undefined : here;
  if (
    typeof actual !== "object" ||
    actual === null ||
    Array.isArray(expected) !== Array.isArray(actual)
  )
    return here;
  if (!Array.isArray(expected))
    return Object.entries(expected)
      .map(([key, value]) => departure(value, Object(actual)[key], `${path}.${key}`))
      .find(Boolean);
  const items = actual as unknown[];
  const isMet =
    expected.length === 0
      ? items.length === 0
      : expected.every((one) => items.some((item) => !departure(one, item, path)));
  return isMet ? undefined : here;
}

export function jsonOf(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw unmet(`${what} is not JSON`, "JSON", shown(text));
  }
}

export function expectJson(expected: unknown, text: string, what: string): void {
  const found =
    expected === undefined ? undefined : departure(expected, jsonOf(text, what), "json");
  if (found) throw unmet(`${what} differs at ${found[0]}`, shown(found[1]), shown(found[2]));
}

export function expectText(
  expected: string | undefined,
  text: string | undefined,
  what: string,
): void {
  const isMet =
    expected === undefined ||
    (expected === "" ? text === "" : text?.replaceAll("\r\n", "\n").includes(expected));
  if (!isMet) throw unmet(`${what} lacks the expected text`, shown(expected), shown(text));
}

/**
 * Puts saved values in for `{name}`. Where that is a whole string, the value keeps its type unless
 * text is wanted.
 */
export function filled<T>(value: T, saved: Map<string, unknown>, keepsTypes = false): T {
  if (Array.isArray(value)) return value.map((item) => filled(item, saved, keepsTypes)) as T;
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        key === "exec" ? item : filled(item, saved, keepsTypes || key === "json"),
      ]),
    ) as T;
  }
  if (typeof value !== "string") return value;
  if (keepsTypes && /^\{.*\}$/.test(value) && saved.has(value.slice(1, -1)))
    return saved.get(value.slice(1, -1)) as T;
  return value.replace(/\{([\w:-]+)\}/g, (whole, name: string) =>
    saved.has(name) ? String(saved.get(name)) : whole,
  ) as T;
}
