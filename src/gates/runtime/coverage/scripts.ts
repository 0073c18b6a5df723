import {
  allGeneratedPositionsFor,
  LEAST_UPPER_BOUND,
  type TraceMap,
} from "@jridgewell/trace-mapping";
import type { Position } from "../../../languages/contract/functions.ts";
import type { ChangedFunction } from "../../../model/app-run.ts";
import { Lines } from "../../../model/lines.ts";
import type { Sources } from "../sources/source-maps.ts";
import type { Candidate } from "./changed-functions.ts";

/** One script as V8 reports it. */
export interface Script {
  url: string;
  source?: string;
  functions: { ranges: { startOffset: number; endOffset: number; count: number }[] }[];
}

/**
 * A script with no map that is shorter than this is a loader's stub or a page's data, and hides no
 * function.
 */
const SMALLEST_BUNDLE = 300;

/** A shorter script may stand in many files. */
const SHORTEST_TELLING = 40;
/** A server fills these in, after which their scripts are not as written. */
const TEMPLATE_SYNTAX = /\{[{%]|<%/;

export const isProjectScript = (url: string): boolean =>
  url !== "" && !/node_modules|\/@(?:vite|react-refresh)/.test(url);

const unix = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** The narrowest range round an offset says whether the code there ran. */
function ranAt({ functions }: Script, offset: number): boolean {
  const around = functions
    .flatMap(({ ranges }) => ranges)
    .filter(({ startOffset, endOffset }) => startOffset < offset && offset < endOffset);
  return (
    (around.sort((a, b) => a.endOffset - a.startOffset - (b.endOffset - b.startOffset))[0]?.count ??
      0) > 0
  );
}

/** Where the first of a function's lines that the bundler kept has gone. */
function generated(map: TraceMap, source: string, { entry, end }: Candidate): Position[] {
  for (let line = entry.line; line <= end.line; line++) {
    const found = allGeneratedPositionsFor(map, {
      source,
      line,
      column: line === entry.line ? entry.column - 1 : 0,
      bias: LEAST_UPPER_BOUND,
    });
    if (found.length > 0)
      return found.flatMap((one) =>
        one.line === null ? [] : { line: one.line, column: one.column + 1 },
      );
  }
  return [];
}

/**
 * For a script that is a file of the project, or inline in one: how to find that file's positions
 * in it.
 */
function asWritten(
  script: string,
  file: string,
): ((position: Position) => Position | undefined) | undefined {
  const at = file.indexOf(unix(script));
  // Node runs TypeScript by blanking its types, which moves nothing.
  const isBlanked =
    unix(script).length >= file.length &&
    file
      .split("")
      .every(
        (character, index) => character === script[index] || /[\s;)]/.test(script[index] ?? ""),
      );
  if (at < 0 && !isBlanked) return undefined;
  const start = new Lines(file).positionAt(Math.max(0, at));
  const last = start.line + new Lines(script).count;
  return ({ line, column }) =>
    line < start.line || line > last
      ? undefined
      : {
          line: line - start.line + 1,
          column: line === start.line ? column - start.column + 1 : column,
        };
}

/** A server may give a file any address, and a template's script that of its page. */
function writtenIn({ url, source = "" }: Script, changed: Set<string>, sources: Sources) {
  const own = sources.fileOf(url);
  const namesakes = [...(source.length > SHORTEST_TELLING ? changed : [])];
  for (const file of own ? [own, ...namesakes] : namesakes) {
    const translate = asWritten(source, sources.textOf(file));
    if (translate) return { file, translate };
  }
  const name =
    url
      .replace(/[?#].*/, "")
      .split("/")
      .at(-1) ?? "";
  const served = sources.filesNamed(name).find((file) => sources.textOf(file) === unix(source));
  return served
    ? { file: served, translate: (position: Position): Position => position }
    : undefined;
}

/**
 * Which of the changed functions ran. `isComplete` says that every process of the app reported its
 * scripts.
 */
export async function exercised(
  candidates: Candidate[],
  scripts: Script[],
  sources: Sources,
  isComplete: boolean,
): Promise<ChangedFunction[]> {
  const seen = new Set<string>();
  const ran = new Set<Candidate>();
  const files = new Set(candidates.map(({ file }) => file));
  let hasBlindSpot = !isComplete;
  for (const script of scripts.filter(({ url }) => isProjectScript(url))) {
    const text = script.source ?? "";
    const lines = new Lines(text);
    const visit = (file: string, positionsOf: (candidate: Candidate) => Position[]): void => {
      seen.add(file);
      for (const candidate of candidates.filter((one) => one.file === file)) {
        if (
          positionsOf(candidate).some(({ line, column }) =>
            ranAt(script, lines.startOf(line) + column - 1),
          )
        )
          ran.add(candidate);
      }
    };
    const map = await sources.mapOf(script.url, text);
    const written = map ? undefined : writtenIn(script, files, sources);
    if (written) visit(written.file, ({ entry }) => [written.translate(entry) ?? []].flat());
    else if (!map)
      hasBlindSpot ||= text.length > SMALLEST_BUNDLE && /\.[cm]?[jt]sx?(?:\?|$)/.test(script.url);
    for (const [at, source] of map?.resolvedSources.entries() ?? []) {
      const file = sources.fileOf(source);
      const content = map?.sourcesContent?.[at];
      if (!map || !file || !candidates.some((one) => one.file === file)) continue;
      // A map of another version of the file, as after a stale build, tells nothing.
      if (typeof content === "string" && unix(content) !== sources.textOf(file))
        hasBlindSpot = true;
      else visit(file, (candidate) => generated(map, source, candidate));
    }
  }
  return candidates.map((candidate) => {
    const { name, file, line } = candidate;
    const isTemplate = file.endsWith(".html") && TEMPLATE_SYNTAX.test(sources.textOf(file));
    const canTell = !isTemplate && (seen.has(file) || !hasBlindSpot);
    return { name, file, line, ran: ran.has(candidate) || (canTell ? false : null) };
  });
}
