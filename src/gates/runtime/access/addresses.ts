import { regexWith } from "../../../model/regex.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { isHarmfulName, isOutsideLogin } from "../routes/harm.ts";

const ID = regexWith("i")`
  ^(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=.*\d)\w{8,}|(?=.*\d)[\w-]{20,}|[\w-]+-\d{4,})$`;
const ASSET = regexWith("i")`
  \.(?:[cm]?js|[jt]sx?|css|map|wasm|woff2?|[ot]tf|ico|svg|png|jpe?g|gif|webp|avif|webmanifest)$
  |^\/(?:_next\/(?!data)|_nuxt\/|_app\/|@|__)|\/(?:locales?|i18n|translations|socket\.io)\/|hot-update`;

const isId = (part: string, saved: string[]): boolean => ID.test(part) || saved.includes(part);

/** The parts of an address that name one record. `saved` are the values that a flow has saved. */
export function idsIn(url: string, saved: string[]): string[] {
  const { pathname, hash, searchParams } = new URL(url);
  const named = [...searchParams].filter(([name]) => /(?:^|_)id$|[a-z]Id$/.test(name));
  return [...`${pathname}/${hash}`.split("/"), ...named.map(([, value]) => value)].filter(
    (part) => part !== "" && isId(part, saved),
  );
}

/** The path, with the fragment where that is a route. */
export function placeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  return pathname + (/^#!?\//.test(hash) ? hash.replace(/\?.*/, "") : "");
}

export const isSamePlace = (one: string, other: string): boolean =>
  [one, other].every((url) => URL.canParse(url)) &&
  placeOf(one).replace(/\/$/, "") === placeOf(other).replace(/\/$/, "");

/** The place with `:id` for each part that may be another in the next run. */
export const routeOf = (url: string, saved: string[]): string =>
  placeOf(url)
    .split("/")
    .map((part) => (part !== "" && isId(part, saved) ? ":id" : part))
    .join("/");

export const queryOf = (url: string, saved: string[]): string =>
  [...new URL(url).searchParams]
    .map(([name, value]) => `${name}=${isId(value, saved) ? ":id" : value}`)
    .sort()
    .join("&");

/** Code, styles, translations and a framework's own traffic, which everybody gets. */
export function isAsset(url: string): boolean {
  const { pathname, searchParams } = new URL(url);
  return ASSET.test(pathname) || searchParams.has("_rsc");
}

export function mayDoHarm(url: string): boolean {
  const { pathname, search } = new URL(url);
  return isHarmfulName(placeOf(url) + search) || isOutsideLogin(pathname);
}

/** Whoever has such an address is not nobody. */
export const carriesKey = (url: string): boolean =>
  [...new URL(url).searchParams.keys()].some(
    (name) => isSecretName(name) || /^(?:key|token|code|sig|.*signature)$/i.test(name),
  );

/** In a pattern, `:name` stands for one segment and `*` for anything. */
export function isAmong(patterns: string[], url: string): boolean {
  return patterns.some((pattern) => {
    const source = pattern
      .replace(/\/$/, "")
      .replace(/[.+?^${}()|[\]\\]/g, "\\$&")
      .replace(/\/:\w+/g, "/[^/]+")
      .replaceAll("*", ".*");
    return new RegExp(`^${source}/?$`).test(placeOf(url));
  });
}
