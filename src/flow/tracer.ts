import { TooComplex } from "../model/failure.ts";
import { cached } from "../model/maps.ts";
import { contains, type Node } from "../syntax/node.ts";
import { Checks } from "./checks.ts";
import type { Call, Path } from "./dialect.ts";
import type { Danger } from "./knowledge.ts";
import type { Program } from "./program.ts";
import {
  type Frame,
  KINDS,
  type Kind,
  type Lens,
  type Origin,
  Passed,
  type Step,
  type Subject,
} from "./step.ts";
import { stepExpression } from "./step-expression.ts";
import { stepMutations, stepWrite } from "./step-variable.ts";

const LONGEST_PATH = 5;
/**
 * A loop such as `node = node.left` makes ever more paths. Past this many for one subject, they are
 * cut short.
 */
const MOST_PATHS = 64;
const DEEPEST_CALL = 4;
const MOST_STEPS = 400_000;

interface State {
  subject: Subject;
  path: Path;
  frame: Frame | undefined;
  passed: number;
  next: State[];
  /** The states that wait for this one's result during the present search. */
  waiting: State[];
  origin?: Origin;
  isOrigin: boolean;
}

const rank = (origin: Origin | undefined): number => (origin ? KINDS.indexOf(origin.kind) : -1);

/**
 * Traces values back from sinks. The states form a graph that is explored once and shared by every
 * sink of the file, with no recursion: cycles end by themselves, and the work grows with the code
 * that feeds sinks.
 */
export class Tracer {
  private readonly program: Program;
  private readonly lens: Lens;
  private readonly states = new Map<object, Map<string, State>>();
  private readonly frames = new Map<Call, Map<Frame | undefined, Frame>>();
  private unexplored: State[] = [];
  private frameCount = 0;
  private steps = 0;

  constructor(program: Program, lens: Lens) {
    this.program = program;
    this.lens = lens;
  }

  /** The worst place that a value can come from; undefined when it is constant or cleaned. */
  originOf(node: Node, path: Path = [], passed = 0): Origin | undefined {
    return this.solve(node, path, passed).origin;
  }

  /** The unsafe variables and calls that stand inside an expression itself. */
  unsafePartsOf(node: Node, path: Path = [], passed = 0): Node[] {
    const parts = new Set<Node>();
    const reached = new Set([this.solve(node, path, passed)]);
    for (const state of reached) {
      const part = "node" in state.subject ? state.subject.node : undefined;
      if (!state.origin || !part || !contains(node, part)) continue;
      const expr = this.program.expr(part);
      if (expr.is === "name" || expr.is === "member") parts.add(this.program.dialect.unwrap(part));
      else for (const next of state.next) reached.add(next);
      if (expr.is === "call" && state.isOrigin) parts.add(expr.callee);
    }
    return [...parts];
  }

  private solve(node: Node, path: Path, passed: number): State {
    const start = this.stateFor({ node }, path, undefined, passed);
    const explored: State[] = [];
    for (let state = this.unexplored.pop(); state; state = this.unexplored.pop()) {
      this.explore(state);
      explored.push(state);
    }
    const improved = explored
      .filter((state) => state.origin)
      .sort((a, b) => rank(b.origin) - rank(a.origin));
    for (const state of improved) {
      for (const waiting of state.waiting.filter(
        (other) => rank(other.origin) < rank(state.origin),
      )) {
        waiting.origin = state.origin;
        improved.push(waiting);
      }
    }
    for (const state of explored) state.waiting = [];
    return start;
  }

  private stateFor(
    subject: Subject,
    wholePath: Path,
    frame: Frame | undefined,
    passed: number,
  ): State {
    if (++this.steps > MOST_STEPS) throw new TooComplex();
    const owner =
      "node" in subject ? subject.node : "write" in subject ? subject.write : subject.mutated;
    const states = cached(this.states, owner, () => new Map<string, State>());
    const path = wholePath.slice(0, states.size > MOST_PATHS ? 2 : LONGEST_PATH);
    return cached(states, `${frame?.id} ${passed} ${path.join("\0")}`, () => {
      const state: State = { subject, path, frame, passed, next: [], waiting: [], isOrigin: false };
      this.unexplored.push(state);
      return state;
    });
  }

  private frameFor(fn: Node, call: Call, from: Frame | undefined): Frame {
    // Forgetting the callers of a deep or recursive call keeps the frames finite; its parameters
    // then take every caller's values.
    const caller = from && from.depth < DEEPEST_CALL && from.fn !== fn ? from : undefined;
    const frames = cached(this.frames, call, () => new Map<Frame | undefined, Frame>());
    return cached(frames, caller, () => ({
      fn,
      call,
      caller,
      depth: (caller?.depth ?? 0) + 1,
      id: ++this.frameCount,
    }));
  }

  private explore(state: State): void {
    const { program, lens } = this;
    const improve = (origin: Origin | undefined): void => {
      if (rank(origin) > rank(state.origin)) state.origin = origin;
    };
    const followIn: Step["followIn"] = (frame, subject, path, passed = 0) => {
      const next = this.stateFor(subject, path, frame, state.passed | passed);
      state.next.push(next);
      next.waiting.push(state);
      improve(next.origin);
    };
    const step: Step = {
      program,
      lens,
      path: state.path,
      frame: state.frame,
      passed: state.passed,
      followIn,
      follow: (node, path, passed) => followIn(state.frame, { node }, path, passed),
      enter: (fn, call, path) => {
        for (const node of program.resultsOf(fn))
          followIn(this.frameFor(fn, call, state.frame), { node }, path);
      },
      found: (kind, node, label) => {
        const origin = lens.seek
          ? undefined
          : weighed({ kind, node, label }, state.passed, lens.danger);
        state.isOrigin ||= origin !== undefined;
        improve(origin);
      },
      keepsSafeItems: (predicate) =>
        !lens.ignoresChecks &&
        !lens.seek &&
        program.shared(checksOf).proveItems(predicate, state.path.slice(1), lens.danger),
      isChecked: (read, write) =>
        !lens.ignoresChecks &&
        !lens.seek &&
        program.shared(checksOf).prove(read, state.path, lens.danger, write),
    };

    const { subject } = state;
    if ("write" in subject) stepWrite(step, subject.write, subject.name);
    else if ("mutated" in subject) stepMutations(step, subject.mutated);
    else {
      const label = lens.seek?.(program, subject.node);
      if (label) improve({ kind: "untrusted", node: subject.node, label });
      else stepExpression(step, subject.node);
    }
  }
}

/** What an origin amounts to at the sink, given what lies between them. */
function weighed(origin: Origin, passed: number, danger: Danger): Origin | undefined {
  if (origin.kind === "dynamic" && passed & Passed.closedType) return undefined;
  if (origin.kind === "dynamic" && passed & Passed.modelName)
    return { ...origin, kind: "model", label: "model reply" };
  if (origin.kind !== "model" && passed & Passed.unknownCall) return undefined;
  // A helper that runs the query it is handed is no fault; building the query is.
  return origin.kind === "dynamic" && danger === "sql" && !(passed & Passed.building)
    ? undefined
    : origin;
}

function checksOf(program: Program): Checks {
  const plain = new Tracer(program, { danger: "data", ignoresChecks: true });
  return new Checks(program, (node): Kind | undefined => plain.originOf(node)?.kind);
}

const knownTracers = (): Map<Danger | Lens, Tracer> => new Map();

export function tracerFor(program: Program, question: Danger | Lens): Tracer {
  const lens = typeof question === "string" ? { danger: question } : question;
  return cached(program.shared(knownTracers), question, () => new Tracer(program, lens));
}
