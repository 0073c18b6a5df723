import { joined, withColons } from "./address.ts";
import type { Route } from "./route.ts";

/** A route's file, whose name is a list of segments: `users.$id_.edit`. */
export interface FlatFile {
  file: string;
  segments: string[];
}

const isIndex = (segment = ""): boolean => /^_?index$/.test(segment);

/** Dots and slashes part the segments, except between square brackets. */
export function segmentsOf(name: string): string[] {
  return name.match(/(?:\[[^\]]*\]|[^./])+/g) ?? [];
}

function urlSegment(segment: string): string {
  if (segment.startsWith("_") || isIndex(segment)) return "";
  if (segment === "$") return "*";
  return segment
    .replace(/_$/, "")
    .replace(/^\((.*)\)$|^\{-(.*)\}$/, "$1$2?")
    .replace(/\{(\$\w+)\}/, "$1")
    .replace(/\[([^\]]*)\]|\$/g, (_, escaped?: string) => escaped ?? ":");
}

/** A file wraps those whose segments begin with its own. */
export function flatRoutes(all: FlatFile[], roots: string[]): Route[] {
  const wraps = (outer: FlatFile, inner: FlatFile): boolean =>
    outer.segments.length < inner.segments.length &&
    outer.segments.every((segment, at) => segment === inner.segments[at]);
  const isPathless = (last = ""): boolean => last.startsWith("_") && !isIndex(last);
  return all
    .filter(({ segments }) => !isPathless(segments.at(-1)))
    .map((one) => ({
      ...withColons(joined(...one.segments.map(urlSegment))),
      file: one.file,
      uses: [one.file],
      wrappers: [...roots, ...all.filter((outer) => wraps(outer, one)).map(({ file }) => file)],
    }));
}
