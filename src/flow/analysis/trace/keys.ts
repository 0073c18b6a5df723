import { EACH, ITEM, KEYS, type Path } from "../../ir/dialect.ts";

/** The key that stands for `.get("name")` in a path. The names in rules/flow spell it so. */
export const getterKey = (key: string): string =>
  `get(${key === ITEM ? "" : key.replace(/[.()]/g, "")})`;

/** The key of the part that a getter reads; any other key as it is. */
export function plainKey(key: string): string {
  return key.startsWith("get(") ? key.slice(4, -1) || ITEM : key;
}

/** A method such as `toString()` takes all of an object, and not one of its parts. */
export const takesAll = (key: string | undefined): boolean =>
  key === undefined || plainKey(key).endsWith(")");

export const isIndex = (key: string | undefined): boolean => /^\d+$/.test(key ?? "");

export const isSameKey = (wanted: string, key: string): boolean =>
  wanted === key || (wanted.startsWith("get(") && wanted === getterKey(key));

/** Whether what stands under a key may be what is wanted. */
export function mayBeKey(wanted: string, key: string): boolean {
  if (wanted === KEYS || key === KEYS) return wanted === key;
  if (wanted === EACH) return key === ITEM || key === EACH || isIndex(key);
  if (key === EACH) return plainKey(wanted) === ITEM || isIndex(wanted);
  return plainKey(wanted) === ITEM || key === ITEM || isSameKey(wanted, key);
}

/** What is still wanted of a value that stands at these keys. Undefined if nothing of it is. */
export function restOf(wanted: Path, keys: Path): Path | undefined {
  for (const [at, key] of keys.entries()) {
    if (takesAll(wanted[at])) return key === KEYS ? undefined : [];
    if (!mayBeKey(wanted[at] as string, key)) return undefined;
  }
  return wanted.slice(keys.length);
}

/** The same part, of a list whose items have moved. */
export const atAnyIndex = (path: Path): Path =>
  isIndex(path[0]) ? [ITEM, ...path.slice(1)] : path;

const LONGEST_PATH = 6;
/** Past a method, keys only serve to recognise a source by its name. */
const KEYS_AFTER_METHOD = 2;

/** A path that wants at least as much, and of which there are only so many. */
export function shortened(path: Path, isCrowded: boolean): Path {
  if (path.length < 2) return path;
  const method = path.findIndex(takesAll);
  const isAny = (key: string | undefined): boolean => key === ITEM || key === EACH;
  const wildcards = path.findIndex(
    (key, at) => isAny(key) && isAny(path[at + 1]) && isAny(path[at + 2]),
  );
  const lengths = [isCrowded ? 3 : LONGEST_PATH];
  if (method >= 0) lengths.push(method + 1 + (isCrowded ? 0 : KEYS_AFTER_METHOD));
  if (wildcards >= 0) lengths.push(wildcards + 2);
  return path.slice(0, Math.min(...lengths));
}
