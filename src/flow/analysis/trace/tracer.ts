import { TooComplex } from "../../../model/failure.ts";
import { cached } from "../../../model/maps.ts";
import { EACH, type Path } from "../../ir/dialect.ts";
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
import { summaryAt } from "../summary/summary.ts";
import { canHoldParts, type Point, programOf, type Value } from "../summary/value.ts";
import { shortened } from "./keys.ts";
import { stepValue } from "./step-value.ts";
import { stepVersion } from "./step-version.ts";

/**
 * Loops and chains of calls make ever more ways to look at one value. Past this many, the further
 * ones are made coarser, which can only add origins.
 */
const MOST_VARIANTS = 24;
const MOST_PATHS = 24;
/** Past the horizon, one file's traces go on only for so many states. */
const HORIZON = 5;
const MOST_FAR_STATES = 1500;
/** A record that a whole program hands round fills even the horizon, which then closes in. */
const MOST_NEAR_STATES = 8000;
/** A request's object comes to its query by a short way, and any other may come from everywhere. */
const MOST_OBJECT_STATES = 600;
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

/**
 * Follows values back, through the summaries of functions. The states form a graph that grows only
 * where a question leads, and a walk over it needs no recursion: cycles end by themselves.
 */
export class Tracer {
  readonly analysis: Analysis;
  readonly lens: Lens;
  private readonly states = new Map<Value, Map<string, State>>();
  private readonly paths = new Map<Value, Set<string>>();
  private count = 0;
  private farStates = 0;

  constructor(analysis: Analysis, lens: Lens) {
    this.analysis = analysis;
    this.lens = lens;
  }

  stateFor(value: Value, wholePath: Path, given: Context): State {
    const variants = cached(this.states, value, () => new Map<string, State>());
    if (variants.size === 0 && !this.lens.callers) this.analysis.visited.addValue(value, "trace");
    const isCrowded = variants.size > MOST_VARIANTS;
    const paths = isCrowded ? cached(this.paths, value, () => new Set<string>()) : undefined;
    const isUsual = !paths || paths.size < MOST_PATHS || paths.has(wholePath.join());
    const path = shortened(wholePath, !isUsual);
    if (isUsual) paths?.add(wholePath.join());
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
    const isAsked = !(given.passed & Passed.change) && !this.lens.callers;
    const isTouched = isAsked && this.analysis.project.partOf(programOf(value), fn) === "touched";
    const passed = this.lens.findsShapes ? 0 : given.passed | (isTouched ? Passed.change : 0);
    return { at, frame, guard: isChecked ? given.guard : undefined, passed, version, isAlone };
  }

  /** The nearest states that one leads to, for a question on the side. It stops past `most`. */
  near(start: State, most: number): State[] {
    const reached = new Set([start]);
    for (const state of reached) {
      if (reached.size > most) break;
      state.explore();
      for (const next of state.next) reached.add(next);
    }
    return [...reached];
  }

  /** Every state that one leads to, whatever checks lie between. */
  reach(start: State): Set<State> {
    const distances = new Map([[start, 0]]);
    const reached = new Set<State>();
    const isAboutKeys = needsObject(start) || this.lens.danger === "prototype";
    const [near, far] = [[start], [] as State[]];
    for (const queue of [near, far])
      for (const state of queue) {
        const counted = this.count;
        if (queue === far && this.farStates > MOST_FAR_STATES) state.giveUp();
        if (isAboutKeys && reached.size > MOST_OBJECT_STATES) continue;
        state.explore();
        reached.add(state);
        if (queue === far) this.farStates += this.count - counted;
        for (const next of state.next) {
          if (next.isClean || distances.has(next)) continue;
          const distance = distanceOf(next, state, distances.get(state) as number);
          distances.set(next, distance);
          const isOfObject = distance > 0 || next.path.length > 0 || !!next.version;
          const isFar = distance > HORIZON || (isOfObject && near.length > MOST_NEAR_STATES);
          (isFar || queue === far ? far : near).push(next);
        }
      }
    const isWhole = reached.size === distances.size;
    if (isWhole && [...reached].every(({ origins }) => origins.length === 0))
      for (const state of reached) state.isClean = true;
    return reached;
  }
}

/**
 * How many functions a value has passed since it first lay deep inside an object or a collection.
 * Such a trace soon takes in a whole program, where one of a plain value stays narrow.
 */
function distanceOf(state: State, from: State, before: number): number {
  if (state.value.at.region.fn !== from.value.at.region.fn) {
    const isStored = state.path.length > 1 || state.path[0] === EACH || !!state.isAlone;
    return before > 0 || isStored || needsObject(state) ? before + 1 : 0;
  }
  const takesAllParts = from.path.length === 0 && from.value.is === "record";
  return Math.max(before, Number(takesAllParts));
}
