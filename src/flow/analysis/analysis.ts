import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Binding } from "../ir/bindings.ts";
import { ITEM, type Path } from "../ir/dialect.ts";
import { type Danger, KINDS, type Kind } from "../ir/knowledge.ts";
import type { Program } from "../ir/program.ts";
import { calleeOf } from "./calls/callee.ts";
import { exportedNames, isUnnamed, referencesTo } from "./calls/references.ts";
import { Users } from "./calls/users.ts";
import { Guards } from "./checks/guards.ts";
import type {
  Analysis,
  Callee,
  DeclaredTypes,
  Frame,
  Lens,
  Project,
  Reach,
  Shape,
  Target,
  Use,
} from "./contract.ts";
import { bare, type CallValue, programOf, type Region, type Value } from "./summary/value.ts";
import { changeBy } from "./trace/changes.ts";
import type { State } from "./trace/state.ts";
import { noteSuppliers } from "./trace/suppliers.ts";
import { Tracer } from "./trace/tracer.ts";
import { Types } from "./types/types.ts";
import { Visited } from "./visited.ts";

/** Past this many calls, the callers are forgotten, and parameters take every caller's values. */
const DEEPEST_CALL = 8;
const MOST_NESTED_FRAMES = 6;
/** A question on the side, as of what a call runs, is answered with "unknown" past these. */
const MOST_SIDE_STATES = 400;
const DEEPEST_SIDE_QUESTION = 12;
const UNCHECKED: Lens = { danger: "data", ignoresChecks: true, callers: "own-file" };
const SHAPES: Partial<Record<Reach, Lens>> = {
  "own-file": { ...UNCHECKED, findsShapes: true },
  few: { ...UNCHECKED, findsShapes: true, callers: "few" },
};
/** What follows a name where a part of it is given a value, or is added to. */
const CHANGE =
  "(?:\\.\\w+|\\[[^\\]\\n]*\\])+\\s*\\+?=[^=]|\\.(?:push|add|append|set|update|extend)\\(";

const isSameShape = (a: Shape, b: Shape): boolean =>
  a.frame === b.frame && a.instance?.name === b.instance?.name && a.path.join() === b.path.join();

function distinct(shapes: Shape[]): Shape[] {
  const byValue = new Map<Value, Shape[]>();
  return shapes.filter((shape) => {
    const known = cached(byValue, shape.value, () => []);
    return !known.some((other) => isSameShape(shape, other)) && known.push(shape);
  });
}

function dependsOnCaller(named: Value): boolean {
  const value = bare(named);
  if (value.is === "member") return !!value.index || dependsOnCaller(value.object);
  return value.is === "outer"
    ? !!value.binding.scope.parent
    : !/^(?:import|global|class)$/.test(value.is);
}

/** Composes the summaries of a project's functions. Each answer is worked out once, on demand. */
export class ProjectAnalysis implements Analysis {
  readonly project: Project;
  readonly visited: Visited;
  readonly types: DeclaredTypes = new Types(this);
  private readonly guards = new Guards(this);
  private readonly tracers = new Map<Danger | Lens, Tracer>();
  private readonly frames = new Map<Node, Map<object, Map<string, Frame>>>();
  private readonly callees = new Map<CallValue, Map<Frame | undefined, Callee>>();
  private readonly uses = new Map<Reach | undefined, Map<object, Use[]>>();
  private readonly variableUses = new Map<object, Use[]>();
  private readonly kinds = new Map<Value, Kind | undefined>();
  private readonly shapes = new Map<Value, Map<string, Shape[]>>();
  private readonly nestedFrames = new Map<Node, number>();
  private frameCount = 0;
  private nesting = 0;

  /** `home` is the file whose sinks are asked about. */
  constructor(project: Project, home: Program) {
    this.project = project;
    this.visited = new Visited(home);
  }

  tracerFor(question: Danger | Lens): Tracer {
    return cached(this.tracers, question, () => {
      const lens = typeof question === "string" ? { danger: question } : question;
      return new Tracer(this, lens.seek ? { ...lens, ignoresChecks: true } : lens);
    });
  }

  private reach(lens: Lens, value: Value, frame: Frame | undefined): State[] {
    const tracer = this.tracerFor(lens);
    const start = tracer.stateFor(value, [], { at: value.at, frame, guard: undefined, passed: 0 });
    const states = tracer.near(start, MOST_SIDE_STATES);
    for (const state of states)
      this.visited.addValue(state.value, lens.findsShapes ? "kind" : "origins");
    return states;
  }

  shapesOf(value: Value, frame: Frame | undefined, wanted: Reach = "own-file"): Shape[] {
    const callers = this.nesting > 1 ? "own-file" : wanted;
    const unknown = [{ value, path: [ITEM], frame }];
    if (value.is === "literal") return [{ value, path: [], frame }];
    if (this.nesting > DEEPEST_SIDE_QUESTION || programOf(value).isMinified()) return unknown;
    const known = cached(this.shapes, value, () => new Map<string, Shape[]>());
    return cached(known, `${frame?.id} ${callers}`, () => {
      this.nesting++;
      const states = this.reach(SHAPES[callers] as Lens, value, frame);
      this.nesting--;
      const shapes = states.flatMap((state) => state.shapes);
      noteSuppliers(this.visited, states, frame);
      return [...distinct(shapes), ...(states.length > MOST_SIDE_STATES ? unknown : [])];
    });
  }

  kindOf(value: Value): Kind | undefined {
    return cached(this.kinds, value, () => {
      const states = this.reach(UNCHECKED, value, undefined);
      const found = new Set(states.flatMap(({ origins }) => origins.map(({ kind }) => kind)));
      return (
        KINDS.findLast((kind) => found.has(kind)) ??
        (states.length > MOST_SIDE_STATES ? "dynamic" : undefined)
      );
    });
  }

  calleeOf(call: CallValue, given: Frame | undefined): Callee {
    const frame = dependsOnCaller(call.callee) ? given : undefined;
    const known = cached(this.callees, call, () => new Map<Frame | undefined, Callee>());
    return cached(known, frame, () => calleeOf(this, call, frame));
  }

  frameFor(given: Omit<Frame, "id" | "depth">): Frame {
    const isNear = (frame: Frame | undefined): Frame | undefined =>
      frame && frame.depth < DEEPEST_CALL ? frame : undefined;
    const [caller, lexical] = [isNear(given.caller), isNear(given.lexical)];
    const { fn, call, callback, constructs, claimsToClean, isLoose, reads } = given;
    const byCall = cached(this.frames, fn, () => new Map<object, Map<string, Frame>>());
    const known = cached(
      byCall,
      given.isSummary ? fn : (reads?.value ?? call),
      () => new Map<string, Frame>(),
    );
    const key = [
      caller?.id,
      lexical?.id,
      callback?.position,
      constructs?.node.start,
      claimsToClean,
      isLoose,
      reads?.at.time,
      isNear(reads?.frame)?.id,
    ].join();
    if (!known.has(key) && caller) this.nestedFrames.set(fn, (this.nestedFrames.get(fn) ?? 0) + 1);
    const depth =
      Math.max(caller?.depth ?? 0, lexical?.depth ?? 0, isNear(reads?.frame)?.depth ?? 0) + 1;
    return cached(known, key, () => ({
      ...given,
      reads: reads && { ...reads, frame: isNear(reads.frame) },
      caller,
      lexical,
      depth,
      id: ++this.frameCount,
    }));
  }

  isCrowded(fn: Node): boolean {
    return (this.nestedFrames.get(fn) ?? 0) > MOST_NESTED_FRAMES;
  }

  /** A search that comes back to its own subject finds nothing more there. */
  private usesOf(known: Map<object, Use[]>, subject: Node | Binding, search: () => Use[]): Use[] {
    if (!known.has(subject)) known.set(subject, []).set(subject, search());
    return known.get(subject) as Use[];
  }

  usesOfFunction(program: Program, fn: Node, callers?: Reach): Use[] {
    const known = cached(this.uses, callers, () => new Map<object, Use[]>());
    return this.usesOf(known, fn, () => new Users(this, program, callers).ofFunction(fn));
  }

  usesOfVariable(program: Program, binding: Binding): Use[] {
    return this.usesOf(this.variableUses, binding, () =>
      new Users(this, program).ofVariable(binding),
    );
  }

  changersElsewhere(home: Program, binding: Binding): { program: Program; node: Node }[] {
    const words = exportedNames(home, binding).filter((name) => !isUnnamed(name));
    for (const word of words) this.visited.addSought(word);
    return words.flatMap((word) =>
      this.project
        .mentioning(home, { word, types: [], following: CHANGE })
        .programs.flatMap((program) =>
          referencesTo(program, word)
            .filter((node) => changeBy(program, node) === "direct")
            .map((node) => ({ program, node })),
        ),
    );
  }

  proofsAt(region: Region, id: string): number {
    return this.guards.proofsAt(region, id);
  }

  proofsOfItems(predicate: Target, path: Path): number {
    return this.guards.proofsOfItems(predicate, path);
  }
}
