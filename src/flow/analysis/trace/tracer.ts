import { TooComplex } from "../../../model/failure.ts";
import { cached } from "../../../model/maps.ts";
import { EACH, type Path } from "../../ir/dialect.ts";
import { type Analysis, type Context, type Lens, needsObject, Passed } from "../contract.ts";
import { summaryAt } from "../summary/summary.ts";
import { canHoldParts, programOf, type Value } from "../summary/value.ts";
import { shortened } from "./keys.ts";
import { State, type States } from "./state.ts";
import { Variants } from "./variants.ts";

/**
 * Loops and chains of calls make ever more ways to look at one value. Past this many, the further
 * ones are made coarser, which can only add origins.
 */
const MOST_VARIANTS = 24;
/** Past the horizon, one file's traces go on only for so many states. */
const HORIZON = 5;
const MOST_FAR_STATES = 1500;
/** A record that a whole program hands round fills even the horizon, which then closes in. */
const MOST_NEAR_STATES = 8000;
/** A request's object comes to its query by a short way, and any other may come from everywhere. */
const MOST_OBJECT_STATES = 600;
const MOST_STEPS = 400_000;

const noVariants = (): Variants => new Variants();

const coarser = (context: Context): Context => ({
  ...context,
  guard: undefined,
  passed: context.passed | Passed.otherRun,
});

/**
 * Follows values back, through the summaries of functions. The states form a graph that grows only
 * where a question leads, and a walk over it needs no recursion: cycles end by themselves.
 */
export class Tracer implements States {
  readonly analysis: Analysis;
  readonly lens: Lens;
  private readonly states = new Map<Value, Variants>();
  private count = 0;
  private steps = 0;
  private farStates = 0;

  constructor(analysis: Analysis, lens: Lens) {
    this.analysis = analysis;
    this.lens = lens;
  }

  stateFor(value: Value, wholePath: Path, given: Context): State {
    const variants = cached(this.states, value, noVariants);
    if (variants.size === 0 && !this.lens.callers) this.analysis.visited.addValue(value, "trace");
    const isCrowded = variants.size > MOST_VARIANTS;
    const path = shortened(wholePath, isCrowded && !variants.admits(wholePath));
    const context = this.settled(value, isCrowded ? coarser(given) : given);
    const known = variants.find(path, context);
    if (known) return known;
    this.count++;
    this.takeStep();
    return variants.add(new State(this, value, path, context));
  }

  takeStep(): void {
    if (++this.steps > MOST_STEPS) throw new TooComplex();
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
