import { contains, type Node } from "../../syntax/node.ts";
import type { Path } from "../ir/dialect.ts";
import { type Danger, KINDS, type Kind } from "../ir/knowledge.ts";
import type { Program } from "../ir/program.ts";
import { ProjectAnalysis } from "./analysis.ts";
import { isProven } from "./checks/proofs.ts";
import { type Lens, Passed, type Project } from "./contract.ts";
import { valuesOf } from "./summary/summary.ts";
import type { Region } from "./summary/value.ts";
import type { Found, State } from "./trace/state.ts";
import type { Visited } from "./visited.ts";

export interface Place {
  program: Program;
  node: Node;
}

export interface Origin extends Found, Place {
  /** The function that brings the origin and the sink together, as a route's handler does. */
  entry: Place;
  /** The places that the value passes, from its origin on. */
  way(): Place[];
}

export interface Question {
  /** The part of the value that matters. */
  path?: Path | undefined;
  /** The value becomes a piece of a larger text. */
  isFragment?: boolean | undefined;
  /** It does harm only if it is a string. */
  onlyText?: boolean | undefined;
  /** Origins of a milder kind are not asked for. */
  mildest?: Kind;
  /** Where it is used, if that is later than where it stands. */
  sink?: Node;
}

export interface Answer {
  /** The worst first. Empty for a value that is constant or cleaned. */
  origins: Origin[];
  /** The unsafe variables and calls that stand inside the expression itself. */
  unsafeParts(): Node[];
}

type Reached = Map<State, State | undefined>;

/** For a file that stands alone. */
export const NO_PROJECT: Project = {
  imported: () => undefined,
  owns: () => false,
  partOf: () => "touched",
  isNewQuestion: () => true,
  mentioning: () => ({ programs: [], isPart: false }),
  templates: () => [],
};

function wayFrom(origin: State, reached: Reached): State[] {
  const states: State[] = [];
  for (let state: State | undefined = origin; state; state = reached.get(state)) states.push(state);
  return states;
}

/** A variable's first value is found where it is first read, but comes from where it is used. */
const isWritten = ({ value }: State): boolean =>
  /^(?:named|member|call|text|parameter)$/.test(value.is);

function originAt(state: State, found: Found, reached: Reached): Origin {
  const isDeclaration = ({ value }: State): boolean =>
    /^(?:import|global|outer|self)$/.test(value.is) ||
    (value.is === "parameter" && found.kind !== "dynamic");
  let first = state;
  while ((isDeclaration(first) || first.value.is === "shared") && reached.get(first))
    first = reached.get(first) as State;
  let outermost = state.frame;
  while (outermost?.caller) outermost = outermost.caller;
  const way = (): Place[] =>
    wayFrom(first, reached)
      .filter((one, at) => at === 0 || isWritten(one))
      .map(({ program, value }) => ({ program, node: value.node }));
  const { region } = (outermost?.call ?? state.value).at;
  const entry = { program: region.program, node: region.fn };
  return { ...found, program: first.program, node: first.value.node, entry, way };
}

/** Those of the states that lead to an origin. */
function leadingTo(
  states: ReadonlySet<State> | Reached,
  isOrigin: (found: Found) => boolean,
): Set<State> {
  const unsafe = new Set<State>();
  for (const state of states.keys()) if (state.origins.some(isOrigin)) unsafe.add(state);
  for (const state of unsafe)
    for (const other of state.before) if (states.has(other)) unsafe.add(other);
  return unsafe;
}

/**
 * The unsafe states that no check cuts off, each with the one from which it is first reached.
 * Reading conditions costs more than tracing, so it is done only on the ways to an origin.
 */
function unchecked(start: State, unsafe: Set<State>, sink: Region): Reached {
  const isSafe = (state: State): boolean => {
    state.analysis.visited.standIn(state.program, state.value.at.region.fn);
    const isBeforeSink =
      sink.fn === state.value.at.region.fn && !state.frame && !(state.passed & Passed.otherRun);
    return (
      !state.lens.ignoresChecks && (state.isProven() || (isBeforeSink && isProven(state, sink)))
    );
  };
  const reached: Reached = new Map();
  const left = new Set(unsafe);
  const visit = (state: State, from?: State): void => {
    if (left.delete(state) && !isSafe(state)) reached.set(state, from);
  };
  visit(start);
  for (const state of reached.keys()) for (const next of state.next) visit(next, state);
  return reached;
}

function unsafePartsIn(program: Program, node: Node, reached: Reached): Node[] {
  const parts = new Set<Node>();
  const unsafe = leadingTo(reached, () => true);
  const inside = new Set<State>();
  for (const first of reached.keys()) if (inside.add(first)) break;
  for (const state of inside) {
    const { value } = state;
    const own =
      value.is === "join" && value.node === state.value.at.region.fn ? undefined : value.node;
    if (!unsafe.has(state) || state.program !== program || (own && !contains(node, own))) continue;
    if (value.is === "named" || value.is === "member") parts.add(value.node);
    else for (const next of state.next) inside.add(next);
    if (value.is === "call" && state.origins.length > 0) parts.add(value.call.callee);
  }
  return [...parts];
}

/** The last region before this one that a test or a meeting of ways began. */
function regionOfLastTest(start: Region): Region {
  let region = start;
  while (region.condition?.is !== "test" && region.before.length === 1)
    region = region.before[0] as Region;
  return region;
}

/** Asks where the values of one file come from. */
export class Origins {
  private readonly program: Program;
  private readonly analysis: ProjectAnalysis;

  constructor(program: Program, project: Project) {
    this.program = program;
    this.analysis = new ProjectAnalysis(project, program);
  }

  get visited(): Visited {
    return this.analysis.visited;
  }

  /** The names in rules/flow of what a call runs, also by types that other files declare. */
  namesOf(callee: Node): string[] {
    const { program } = this;
    const declared = program.dialect.typing && this.analysis.types.calleeAt(program, callee);
    if (!declared) return [program.nameOf(callee)];
    return declared.isOpen || declared.isAbstract ? declared.names : [];
  }

  /** Whether a call runs a function of the project, and so is no library's. */
  runsOwnCode(call: Node): boolean {
    return valuesOf(this.program, call).some(
      ({ value }) =>
        value.is === "call" && this.analysis.calleeOf(value, undefined).functions.length > 0,
    );
  }

  of(
    node: Node,
    lens: Danger | Lens,
    { path = [], isFragment, onlyText, sink, mildest = "dynamic" }: Question = {},
  ): Answer {
    const { program } = this;
    const tracer = this.analysis.tracerFor(lens);
    const isLater =
      sink && sink.start >= node.end && program.ownerOf(sink) === program.ownerOf(node);
    const sinkAt = isLater ? valuesOf(program, sink)[0]?.at : undefined;
    const isLiteral = program.expr(node).is === "literal" && !tracer.lens.seek;
    const counts = ({ kind }: Found): boolean => KINDS.indexOf(kind) >= KINDS.indexOf(mildest);
    const { project, visited } = this.analysis;
    const owner = program.ownerOf(node);
    // A route's decorator is a sink for what its function returns.
    if (sink && !isLiteral) {
      visited.standIn(program, program.ownerOf(sink));
      visited.addStepTo(program, owner);
    }
    const isNew = !isLiteral && project.isNewQuestion(program, node, tracer.lens.danger);
    const isAsked = isNew || (!isLiteral && project.partOf(program, owner) !== "none");
    const walks = (isAsked ? valuesOf(program, node) : []).map(({ value, at }) => {
      const { region } = sinkAt ?? at;
      const passed =
        (isFragment ? Passed.building : 0) |
        (onlyText ? Passed.onlyText : 0) |
        (isNew ? Passed.change : 0);
      const start = tracer.stateFor(value, path, {
        at,
        frame: undefined,
        guard: regionOfLastTest(region),
        passed,
      });
      return unchecked(start, leadingTo(tracer.reach(start), counts), region);
    });
    visited.standIn(program, owner);
    const origins = walks.flatMap((reached) =>
      [...reached.keys()].flatMap((state) =>
        state.origins.filter(counts).map((found) => originAt(state, found, reached)),
      ),
    );
    return {
      origins: origins.sort((a, b) => KINDS.indexOf(b.kind) - KINDS.indexOf(a.kind)),
      unsafeParts: () => [
        ...new Set(walks.flatMap((reached) => unsafePartsIn(program, node, reached))),
      ],
    };
  }
}

const originsAlone = (program: Program): Origins => new Origins(program, NO_PROJECT);

/** The worst place that a value can come from, as far as its own file shows. */
export function originOf(program: Program, node: Node, lens: Danger | Lens): Origin | undefined {
  return program.shared(originsAlone).of(node, lens).origins[0];
}
