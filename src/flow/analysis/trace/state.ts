import type { Path } from "../../ir/dialect.ts";
import type { Kind } from "../../ir/knowledge.ts";
import type { Program } from "../../ir/program.ts";
import { isProven } from "../checks/proofs.ts";
import {
  type Analysis,
  type Context,
  FAR_AWAY,
  type Frame,
  type Lens,
  needsObject,
  needsText,
  Passed,
  type Shape,
  type Step,
} from "../contract.ts";
import { type Point, programOf, type Value } from "../summary/value.ts";
import { stepValue } from "./step-value.ts";
import { stepVersion } from "./step-version.ts";

/** What makes states, each once. */
export interface States {
  readonly analysis: Analysis;
  readonly lens: Lens;
  stateFor(value: Value, path: Path, context: Context): State;
  /** Counts a step, and fails past the limit. */
  takeStep(): void;
}

export interface Found {
  kind: Kind;
  label: string;
  /** The name under which rules/flow knows it. */
  source?: string | undefined;
}

/**
 * One value, as one trace looks at it. Its ways on are worked out once, and shared by all traces.
 */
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
  private readonly exits: ((step: Step, frame: Frame) => void)[] = [];
  private summary: State[] | undefined;
  /** Nothing that it leads to is an origin. */
  isClean = false;
  /** The steps out of a summary are copies, and their ways on are this state's. */
  private readonly original: State = this;
  private readonly tracer: States;
  private isExplored = false;
  private knownProof: boolean | undefined;

  constructor(tracer: States, value: Value, path: Path, context: Context) {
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
    next.before.push(this.original);
    const { fn } = value.at.region;
    if (fn === this.value.at.region.fn || this.lens.callers) return;
    // The way back out of a call leads only to that one caller, which came here itself.
    const isBack =
      this.frame &&
      !this.frame.isLoose &&
      this.frame.call?.at.region.fn === fn &&
      next.frame === this.frame.caller;
    this.standHere();
    if (!isBack) this.analysis.visited.addStepTo(next.program, fn);
  }

  private standHere(): void {
    if (!this.lens.callers) this.analysis.visited.standIn(this.program, this.value.at.region.fn);
  }

  /** Where only the flows through a change are asked for, none of them goes on from here. */
  private isOffTheWay(): boolean {
    if (this.passed & Passed.change || this.frame || this.lens.callers) return false;
    return this.analysis.project.partOf(this.program, this.value.at.region.fn) === "none";
  }

  /** A flow that passes no change is as it was. */
  private addOrigin(origin: Found): void {
    if (this.passed & Passed.change || this.lens.callers) this.origins.push(origin);
  }

  leaves(goOn: (step: Step, frame: Frame) => void): void {
    this.exits.push(goOn);
  }

  followSummary(result: Value, at: Point, own: Frame): void {
    const frame = this.analysis.frameFor({
      fn: own.fn,
      call: own.call,
      caller: undefined,
      lexical: undefined,
      isSummary: true,
    });
    this.follow(result, this.path, { at, frame, guard: undefined });
    for (const exit of (this.next.at(-1) as State).exitsBeyond(frame)) {
      const step = Object.create(this, {
        passed: { value: exit.passed },
        path: { value: exit.path },
      });
      for (const goOn of exit.exits) goOn(step, own);
    }
    this.standHere();
  }

  /**
   * The states at which the trace leaves a summary unchecked. A recursion sees those found so far.
   */
  private exitsBeyond(frame: Frame): State[] {
    if (this.summary) return this.summary;
    const exits: State[] = [];
    const isInside = (inner: Frame | undefined): boolean =>
      !!inner && (inner === frame || isInside(inner.caller ?? inner.lexical));
    const reached = new Set<State>([this]);
    this.summary = exits;
    for (const state of reached) {
      // Each way into a summary walks it anew, which in tangled code outgrows the states themselves.
      this.tracer.takeStep();
      if (!isInside(state.frame) || (!this.lens.ignoresChecks && state.isProven())) continue;
      state.explore();
      if (state.exits.length > 0) exits.push(state);
      for (const next of state.next) reached.add(next);
    }
    return exits;
  }

  found(kind: Kind, label: string, source?: string): void {
    const { lens, passed } = this;
    if (lens.findsShapes) this.ends();
    if (lens.findsShapes || lens.seek) return;
    if (kind === "model" && needsText(this)) return;
    if (kind !== "untrusted" && needsObject(this)) return;
    if (kind !== "dynamic") this.addOrigin({ kind, label, source });
    else if (passed & Passed.vouched || needsText(this)) return;
    else if (passed & Passed.modelName)
      this.addOrigin({ kind: "model", label: "model reply", source: "$model" });
    else if (passed & Passed.unknownCall) return;
    // A helper that runs the query it is handed is no fault; building the query is.
    else if (lens.danger !== "sql" || passed & Passed.building) this.addOrigin({ kind, label });
  }

  ends(instance?: Shape["instance"]): void {
    const { value, path, frame } = this;
    if (this.lens.findsShapes)
      this.shapes.push({ value, path: instance ? [] : path, frame, instance });
  }

  /** Whether the checks on the value's own way make it safe. */
  isProven(): boolean {
    const { guard, value } = this;
    this.standHere();
    this.knownProof ??=
      isProven(this, value.at.region) ||
      (!!guard && guard !== value.at.region && isProven(this, guard));
    return this.knownProof;
  }

  /** Leaves the value's origin unknown. */
  giveUp(): void {
    if (!this.isExplored) this.found("dynamic", FAR_AWAY);
    this.isExplored = true;
  }

  explore(): void {
    if (this.isExplored) return;
    this.isExplored = true;
    if (this.isOffTheWay()) return;
    this.standHere();
    const { lens, value, version } = this;
    const label =
      version && version !== "original" ? undefined : lens.seek?.(this.program, value.node);
    if (label) this.addOrigin({ kind: "untrusted", label });
    else if (version && version !== "original") stepVersion(this, version);
    else stepValue(this);
  }
}
