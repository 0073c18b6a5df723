import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Binding } from "../ir/bindings.ts";
import type { Path } from "../ir/dialect.ts";
import { type Danger, KINDS, type Kind } from "../ir/knowledge.ts";
import type { Program } from "../ir/program.ts";
import { calleeOf } from "./calls/callee.ts";
import { exportedNames, isUnnamed, referencesTo } from "./calls/references.ts";
import { Users } from "./calls/users.ts";
import { Guards } from "./checks/guards.ts";
import type { Analysis, Callee, Frame, Lens, Project, Shape, Target, Use } from "./contract.ts";
import type { CallValue, Region, Value } from "./summary/value.ts";
import { changeBy } from "./trace/changes.ts";
import { Tracer } from "./trace/tracer.ts";

/** Past this many calls, the callers are forgotten, and parameters take every caller's values. */
const DEEPEST_CALL = 8;
const SHAPES: Lens = { danger: "data", ignoresChecks: true, findsShapes: true };
const UNCHECKED: Lens = { danger: "data", ignoresChecks: true };
/** What follows a name where a part of it is given a value, or is added to. */
const CHANGE =
  "(?:\\.\\w+|\\[[^\\]\\n]*\\])+\\s*\\+?=[^=]|\\.(?:push|add|append|set|update|extend)\\(";

/** Composes the summaries of a project's functions. Each answer is worked out once, on demand. */
export class ProjectAnalysis implements Analysis {
  readonly project: Project;
  private readonly guards = new Guards(this);
  private readonly tracers = new Map<Danger | Lens, Tracer>();
  private readonly frames = new Map<Node, Map<object, Map<string, Frame>>>();
  private readonly callees = new Map<CallValue, Map<Frame | undefined, Callee>>();
  private readonly uses = new Map<Node | Binding, Use[]>();
  private readonly kinds = new Map<Value, Kind | undefined>();
  private frameCount = 0;

  constructor(project: Project) {
    this.project = project;
  }

  tracerFor(question: Danger | Lens): Tracer {
    return cached(this.tracers, question, () => {
      const lens = typeof question === "string" ? { danger: question } : question;
      return new Tracer(this, lens.seek ? { ...lens, ignoresChecks: true } : lens);
    });
  }

  private reach(
    lens: Lens,
    value: Value,
    frame: Frame | undefined,
  ): Iterable<ReturnType<Tracer["stateFor"]>> {
    const tracer = this.tracerFor(lens);
    return tracer
      .reach(tracer.stateFor(value, [], { at: value.at, frame, guard: undefined, passed: 0 }))
      .keys();
  }

  shapesOf(value: Value, frame: Frame | undefined): Shape[] {
    if (value.is === "literal") return [{ value, path: [], frame }];
    const shapes = [...this.reach(SHAPES, value, frame)].flatMap((state) => state.shapes);
    const isSame = (a: Shape, b: Shape): boolean =>
      a.value === b.value &&
      a.frame === b.frame &&
      a.instance?.name === b.instance?.name &&
      a.path.join() === b.path.join();
    return shapes.length > 50
      ? shapes
      : shapes.filter((one, at) => shapes.findIndex((other) => isSame(one, other)) === at);
  }

  kindOf(value: Value): Kind | undefined {
    return cached(this.kinds, value, () => {
      const origins = [...this.reach(UNCHECKED, value, undefined)].flatMap(
        (state) => state.origins,
      );
      return KINDS.findLast((kind) => origins.some((origin) => origin.kind === kind));
    });
  }

  calleeOf(call: CallValue, frame: Frame | undefined): Callee {
    const known = cached(this.callees, call, () => new Map<Frame | undefined, Callee>());
    return cached(known, frame, () => calleeOf(this, call, frame));
  }

  frameFor(given: Omit<Frame, "id" | "depth">): Frame {
    const isNear = (frame: Frame | undefined): Frame | undefined =>
      frame && frame.depth < DEEPEST_CALL ? frame : undefined;
    const [caller, lexical] = [isNear(given.caller), isNear(given.lexical)];
    const { fn, call, callback, constructs, claimsToClean, isLoose, reads } = given;
    const byCall = cached(this.frames, fn, () => new Map<object, Map<string, Frame>>());
    const known = cached(byCall, reads?.value ?? call, () => new Map<string, Frame>());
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

  /** A search that comes back to its own subject finds nothing more there. */
  private usesOf(subject: Node | Binding, search: () => Use[]): Use[] {
    if (!this.uses.has(subject)) this.uses.set(subject, []).set(subject, search());
    return this.uses.get(subject) as Use[];
  }

  usesOfFunction(program: Program, fn: Node): Use[] {
    return this.usesOf(fn, () => new Users(this, program).ofFunction(fn));
  }

  usesOfVariable(program: Program, binding: Binding): Use[] {
    return this.usesOf(binding, () => new Users(this, program).ofVariable(binding));
  }

  changersElsewhere(home: Program, binding: Binding): { program: Program; node: Node }[] {
    const words = exportedNames(home, binding).filter((name) => !isUnnamed(name));
    return words.flatMap((word) =>
      this.project.mentioning(home, { word, types: [], following: CHANGE }).flatMap((program) =>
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
