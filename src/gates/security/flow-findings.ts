import { FAR_AWAY, type Origin, type Place, type Program } from "../../flow/index.ts";
import type { Finding, TraceStep } from "../../model/finding.ts";
import { groupBy } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import { digest } from "../../system/digest.ts";
import type { Flow } from "./rule.ts";
import { shapeOf } from "./shape.ts";

const MOST_STEPS = 40;

function stepAt({ program, node }: Place, note: string): TraceStep {
  const { offset: start, line, column } = program.locate(node.start);
  return {
    file: program.path,
    line,
    column,
    span: { start, end: program.locate(node.end).offset },
    note,
  };
}

/** Only names are told, since other code may hold a secret. */
function noteOn({ program, node }: Place): string {
  const call = program.call(node);
  const [name] = /^[\w$.#]{1,60}$/.exec((call?.callee ?? node).text) ?? [];
  if (call) return name ? `through \`${name}()\`` : "through a call";
  return name ? `in \`${name}\`` : "passed on";
}

/** One step for each line that the value passes. */
function traceOf(origin: Origin, sink: Place, { label, end }: Flow): TraceStep[] {
  const last = stepAt(sink, end ? "given to the template" : `reaches ${label}`);
  const steps = [stepAt(origin, origin.label)];
  const isSameLine = (a: TraceStep | undefined, b: TraceStep): boolean =>
    a?.file === b.file && a.line === b.line;
  for (const place of origin.way()) {
    const step = stepAt(place, noteOn(place));
    if (!isSameLine(steps.at(-1), step)) steps.push(step);
  }
  if (steps.length > 1 && isSameLine(steps.at(-1), last)) steps.pop();
  const isAtBorder = (step: TraceStep, at: number): boolean =>
    [steps[at - 1], steps[at + 1]].some((other) => other?.file !== step.file);
  return [
    ...(steps.length > MOST_STEPS ? steps.filter(isAtBorder) : steps),
    last,
    ...(end ? [end] : []),
  ];
}

export function messageOf(origin: Origin, { program, node }: Place, { label, end }: Flow): string {
  const placeOf = (home: Program, { start }: Node): string =>
    `${origin.program === program ? "line " : `${home.path}:`}${home.locate(start).line}`;
  const sink = end ? `${end.file}:${end.line}` : placeOf(program, node);
  return `${origin.label} at ${placeOf(origin.program, origin.node)}, reaches ${label} at ${sink}`;
}

/**
 * One finding for each function that lets input into a sink, so that a new way in is new even where
 * an old one stands. Values of unknown origin make one finding in all.
 */
export function findingsOfFlow(base: Finding, sink: Place, found: Flow): Finding[] {
  const byEntry = groupBy(found.origins, ({ kind, entry }) =>
    kind === "dynamic" ? undefined : entry.node,
  );
  return [...byEntry.values()].map((all) => {
    const origin = all[0] as Origin;
    const flow = {
      ...base,
      message: messageOf(origin, sink, found),
      trace: traceOf(origin, sink, found),
    };
    // Query builders in Go and Java are deep as a rule, so there depth alone is no sign of a fault.
    const isOnlyDeep =
      !!sink.program.dialect.typing && all.every(({ label }) => label === FAR_AWAY);
    if (origin.kind === "dynamic") return isOnlyDeep ? { ...flow, severity: "warn" } : flow;
    const sources = [...new Set(all.map(({ source = "" }) => digest(source)))];
    const { program, node } = origin.entry;
    const heading = node.parent?.text.slice(0, node.start - node.parent.start + 40) ?? "";
    const entry = digest(`${program.path} ${heading.slice(-120)}`);
    const shape = `${base.identity.shape} ${node.parent ? shapeOf(program, node) : ""}`;
    return { ...flow, identity: { ...base.identity, sources, entry, shape } };
  });
}
