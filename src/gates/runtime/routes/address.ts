import { type Route, UNKNOWN_PREFIX } from "./route.ts";

type Address = Pick<Route, "route" | "pattern">;

/** Stands in a route for a part that the code computes. */
export const UNKNOWN = "…";

const SEGMENT = /\[(\[?)(?:\.\.\.)?([\w-]+)(?:=\w+)?\]\]?/g;

/** Joins with single slashes, and leaves none at the end. */
export function joined(...parts: string[]): string {
  return `/${parts.join("/")}`.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}

/** `/users/:id`, with the options and limits that the JavaScript routers allow. */
export function withColons(route: string): Address {
  const pattern = route
    .replace(/\{([/.]?)[:*](\w+)\}/g, "/:$2?")
    .replace(/\/\*(\w*)/g, (_, name: string) => `/:${name || "splat"}`)
    .replace(/:(\w+)(?:\([^)]*\)|\{[^/]*\})?([?*+]?)/g, (_, name: string, mark: string) => {
      const isOptional = (mark === "?" || mark === "*") && !/^(?:pathMatch|catchAll)$/.test(name);
      return isOptional ? `[[${name}]]` : `[${name}]`;
    })
    .replaceAll("?", "");
  return { route, pattern };
}

/** `/users/<int:id>` of Django and Flask, and `/users/{id}` of FastAPI. */
export function withBrackets(route: string): Address {
  const pattern = route.replace(/<(?:[^<>]*:)?(\w+)>|\{(\w+)(?::\w+)?\}/g, "[$1$2]");
  return { route, pattern };
}

/** The path to open, or why there is none. */
export function pathOf(
  pattern: string,
  params: Record<string, string>,
): { path: string } | { cause: string } {
  if (pattern.includes(UNKNOWN)) return { cause: UNKNOWN_PREFIX };
  const example = (name: string): string | undefined =>
    Object.hasOwn(params, name) ? params[name] : undefined;
  const missing = [...pattern.matchAll(SEGMENT)]
    .filter(([, optional, name = ""]) => !optional && example(name) === undefined)
    .map(([, , name]) => name);
  if (missing.length > 0) return { cause: `\`params\` has no example of ${missing.join(", ")}` };
  const filled = pattern.replace(SEGMENT, (_, _optional, name: string) => example(name) ?? "");
  const path = joined(filled).replace(/(?<=[^/])$/, pattern.endsWith("/") ? "/" : "");
  return { path: encodeURI(path) };
}
