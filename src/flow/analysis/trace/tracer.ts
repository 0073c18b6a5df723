import { TooComplex } from "../../../model/failure.ts";
import { cached } from "../../../model/maps.ts";
import type { Path } from "../../ir/dialect.ts";
import type { Kind } from "../../ir/knowledge.ts";
import type { Program } from "../../ir/program.ts";
import { isProven } from "../checks/proofs.ts";
import {
  type Analysis,
  type Context,
  type Lens,
  needsText,
  Passed,
  type Shape,
  type Step,
} from "../contract.ts";
import { summaryAt } from "../summary/summary.ts";
import { canHoldParts, programOf, type Value } from "../summary/value.ts";
import { shortened } from "./keys.ts";
import { stepValue } from "./step-value.ts";
import { stepVersion } from "./step-version.ts";

/**
 * Loops and chains of calls make ever more ways to look at one value. Past this many, the further
 * ones are made coarser, which can only add origins.
 */
const MOST_VARIANTS = 24;
const MOST_STATES = 400_000;

const coarser = (context: Context): Context => ({
  ...context,
  guard: undefined,
  passed: context.passed | Passed.otherRun,
});

export interface Found {
  kind: Kind;
  label: string;
  /** The name under which rules/flow knows it. */
  source?: string | undefined;
}

/** One value, as one trace looks at it. Its ways on are worked out once, and shared by all traces. */
export class State implements Step {
  readonly at: Step["at"];
  readonly frame: Step["frame"];
  readonly guard: Step["guard"];
  readonly passed: number;
  readonly version: Step["version"];
  readonly isAlone: Step["isAlone"];
  readonly analysis: Analysis;
  readonly lens: Lens;
  readonly program: Program;
  readonly value: Value;
  readonly path: Path;
  readonly next: State[] = [];
  readonly before: State[] = [];
  readonly origins: Found[] = [];
  readonly shapes: Shape[] = [];
  /** Nothing that it leads to is an origin. */
  isClean = false;
  private readonly tracer: Tracer;
  private isExplored = false;
  private knownProof: boolean | undefined;

  constructor(tracer: Tracer, value: Value, path: Path, context: Context) {
    this.at = context.at;
    this.frame = context.frame;
    this.guard = context.guard;
    this.passed = context.passed;
    this.version = context.version;
    this.isAlone = context.isAlone;
    this.tracer = tracer;
    this.analysis = tracer.analysis;
    this.lens = tracer.lens;
    this.program = programOf(value);
    this.value = value;
    this.path = path;
  }

  follow(value: Value, path: Path, changes: Partial<Context> = {}): void {
    const next = this.tracer.stateFor(value, path, {
      at: changes.at ?? this.at,
      frame: "frame" in changes ? changes.frame : this.frame,
      guard: "guard" in changes ? changes.guard : this.guard,
      passed: this.passed | (changes.passed ?? 0),
      version: changes.version,
      isAlone: changes.isAlone,
    });
    this.next.push(next);
    next.before.push(this);
  }

  found(kind: Kind, label: string, source?: string): void {
    const { lens, passed } = this;
    if (lens.findsShapes) this.ends();
    if (lens.findsShapes || lens.seek) return;
    if (kind === "model" && needsText(this)) return;
    if (kind !== "dynamic") this.origins.push({ kind, label, source });
    else if (passed & Passed.vouched || needsText(this)) return;
    else if (passed & Passed.modelName)
      this.origins.push({ kind: "model", label: "model reply", source: "$model" });
    else if (passed & Passed.unknownCall) return;
    // A helper that runs the query it is handed is no fault; building the query is.
    else if (lens.danger !== "sql" || passed & Passed.building) this.origins.push({ kind, label });
  }

  ends(instance?: Shape["instance"]): void {
    const { value, path, frame } = this;
    if (this.lens.findsShapes)
      this.shapes.push({ value, path: instance ? [] : path, frame, instance });
  }

  /** Whether the checks on the value's own way make it safe. */
  isProven(): boolean {
    const { guard, value } = this;
    this.knownProof ??=
      isProven(this, value.at.region) ||
      (!!guard && guard !== value.at.region && isProven(this, guard));
    return this.knownProof;
  }

  explore(): void {
    if (this.isExplored) return;
    this.isExplored = true;
    const { lens, value, version } = this;
    const label =
      version && version !== "original" ? undefined : lens.seek?.(this.program, value.node);
    if (label) this.origins.push({ kind: "untrusted", label });
    else if (version && version !== "original") stepVersion(this, version);
    else stepValue(this);
  }
}

/**
 * Follows values back, through the summaries of functions. The states form a graph that grows only
 * where a question leads, and a walk over it needs no recursion: cycles end by themselves.
 */
export class Tracer {
  readonly analysis: Analysis;
  readonly lens: Lens;
  private readonly states = new Map<Value, Map<string, State>>();
  private count = 0;

  constructor(analysis: Analysis, lens: Lens) {
    this.analysis = analysis;
    this.lens = lens;
  }

  stateFor(value: Value, wholePath: Path, given: Context): State {
    const variants = cached(this.states, value, () => new Map<string, State>());
    if (variants.size === 0) this.analysis.visited.addValue(value, !!this.lens.findsShapes);
    const isCrowded = variants.size > MOST_VARIANTS;
    const path = shortened(wholePath, isCrowded);
    const context = this.settled(value, isCrowded ? coarser(given) : given);
    const { at, frame, guard, passed, version, isAlone } = context;
    const versionId = typeof version === "object" ? version.id : 0;
    const key = `${at.region.id} ${at.time} ${frame?.id} ${guard?.id} ${passed} ${versionId} ${isAlone} ${path}`;
    return cached(variants, key, () => {
      if (++this.count > MOST_STATES) throw new TooComplex();
      return new State(this, value, path, context);
    });
  }

  /** Drops what makes no difference to a value, so that more traces share its state. */
  private settled(value: Value, given: Context): Context {
    const { frame, isAlone } = given;
    const { fn } = value.at.region;
    const isAlias = value.is === "named" || value.is === "shared";
    const hasParts = canHoldParts(value);
    const point = hasParts && given.at.region.fn === fn ? given.at : value.at;
    const at = point.sameObjects ?? point;
    const mayChange = hasParts && !isAlias && !given.version;
    const version = mayChange ? summaryAt(at).heap.versionAt(value.place, at) : given.version;
    const isChecked = !this.lens.ignoresChecks && given.guard?.fn === fn;
    const isTouched = this.analysis.project.isTouched(programOf(value), fn);
    const passed = this.lens.findsShapes ? 0 : given.passed | (isTouched ? Passed.change : 0);
    return { at, frame, guard: isChecked ? given.guard : undefined, passed, version, isAlone };
  }

  /** Every state that one leads to, whatever checks lie between. It stops past `most`. */
  reach(start: State, most = Infinity): Set<State> {
    const reached = new Set([start]);
    let isClean = !this.lens.findsShapes && most === Infinity;
    for (const state of reached) {
      if (reached.size > most) break;
      state.explore();
      isClean &&= state.origins.length === 0;
      for (const next of state.next) if (!next.isClean) reached.add(next);
    }
    if (isClean) for (const state of reached) state.isClean = true;
    return reached;
  }
}
