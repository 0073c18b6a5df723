import { diffArrays } from "diff";
import { type Change, textOf } from "../../../model/change.ts";
import { crossesFiles, type Finding, type TraceStep } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import { cached } from "../../../model/maps.ts";
import { reroutersOf } from "./dependents.ts";

/** Past this many edits a file counts as written anew, since comparing takes quadratic time. */
const MOST_EDITS = 2000;

interface Edits {
  written: Set<number> | "all";
  /** The lines that were written, or that follow removed ones. */
  touched: number[];
}

function editsBetween(before: string | undefined, after: string): Edits {
  const [old, now] = [before ?? "", after].map((text) =>
    text.split("\n").map((line) => line.trim()),
  ) as [string[], string[]];
  const parts =
    before === undefined ? undefined : diffArrays(old, now, { maxEditLength: MOST_EDITS });
  if (!parts) return { written: "all", touched: [1] };
  const edits = { written: new Set<number>(), touched: [] as number[] };
  let line = 1;
  for (const { added, removed, count } of parts) {
    if (added || removed) edits.touched.push(Math.min(line, now.length));
    for (let at = 0; added && at < count; at++) edits.written.add(line + at);
    if (!removed) line += count;
  }
  return edits;
}

/** Moves the finding of a flow from its sink to the line by which a change completed it. */
export class Placement {
  private readonly change: Change;
  private readonly changed: Set<string>;
  private readonly edits = new Map<string, Edits>();

  constructor(change: Change) {
    this.change = change;
    this.changed = new Set(change.paths);
  }

  private textOf(path: string): string {
    return textOf(this.change.read(path)) ?? "";
  }

  private editsOf(path: string): Edits {
    return cached(this.edits, path, () => {
      if (!this.changed.has(path) || this.change.read(path).kind !== "text")
        return { written: new Set(), touched: [] };
      return editsBetween(textOf(this.change.references[0]?.([path]).get(path)), this.textOf(path));
    });
  }

  private isWritten({ file, span }: Pick<TraceStep, "file" | "span">, line: number): boolean {
    const { written } = this.editsOf(file);
    if (written === "all") return true;
    const lines = this.textOf(file).slice(span.start, span.end).split("\n").length;
    return [...written].some((one) => one >= line && one < line + lines);
  }

  /** Where a check was taken out or weakened, no line of the flow itself has changed. */
  private nearestEdit(
    trace: TraceStep[],
    consulted: string[],
  ): Omit<TraceStep, "note"> | undefined {
    const files = [...trace.map(({ file }) => file).reverse(), ...consulted];
    const file = files.find((path) => this.editsOf(path).touched.length > 0);
    if (!file) return undefined;
    const near = trace.findLast((step) => step.file === file)?.line ?? 1;
    const { touched } = this.editsOf(file);
    const line = touched.findLast((one) => one <= near) ?? (touched[0] as number);
    const lines = new Lines(this.textOf(file));
    const text = lines.textOf(line);
    const indent = text.length - text.trimStart().length;
    const start = lines.startOf(line) + indent;
    return { file, line, column: indent + 1, span: { start, end: start + text.trim().length } };
  }

  /** Undefined where nothing that the finding rests on has changed. */
  of(finding: Finding, consulted: string[]): Finding | undefined {
    const { trace = [], file: sinkFile } = finding;
    if (this.isWritten(finding, finding.line)) return finding;
    const step = trace.findLast((one) => this.isWritten(one, one.line));
    const isSinkChanged = this.changed.has(sinkFile);
    const restsOnOwnFile =
      trace.every(({ file }) => file === sinkFile) &&
      !consulted.some((path) => this.changed.has(path));
    if (!step && isSinkChanged && restsOnOwnFile) return finding;
    const rerouters = crossesFiles(trace) ? reroutersOf(this.change) : [];
    const place = step ?? this.nearestEdit(trace, [...consulted, ...rerouters]);
    // A deleted file has no line to point at.
    if (!place) return isSinkChanged || rerouters.length > 0 ? finding : undefined;
    const { file, line, column, span } = place;
    const home = file === sinkFile ? "line " : `${sinkFile}:`;
    const message = finding.message.replace(/(?<=\bat )line (?=\d)/g, () => home);
    return {
      ...finding,
      file,
      line,
      column,
      span,
      message,
      identity: { ...finding.identity, sinkFile },
    };
  }
}
