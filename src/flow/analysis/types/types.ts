import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import { type Call, type Expr, ITEM, type Path, resultAt } from "../../ir/dialect.ts";
import type { Flow } from "../../ir/knowledge.ts";
import type { Program } from "../../ir/program.ts";
import { nameOfInstance } from "../../ir/qualify.ts";
import { lineageOf } from "../calls/classes.ts";
import type { Analysis, Callee, ClassRef, DeclaredTypes, Target } from "../contract.ts";
import {
  type Declared,
  declaredInClass,
  declaredInPackage,
  isClass,
  isFunction,
  typingOf,
} from "./declarations.ts";
import { implementersOf } from "./implementers.ts";

/** A type as some file writes it, or the declaration of a class. */
type Type = ClassRef;
type Member = Extract<Expr, { is: "member" }>;

const LONGEST_CHAIN = 8;

const CONVERTS: Flow[] = [
  { from: [{ root: 0, keys: [] }], to: { root: "result", keys: [] }, how: "keeps" },
];

const accessing = (field: string, isWrite: boolean): Flow[] => [
  isWrite
    ? { from: [{ root: 0, keys: [] }], to: { root: "this", keys: [field] }, how: "replaces" }
    : { from: [{ root: "this", keys: [field] }], to: { root: "result", keys: [] }, how: "keeps" },
];

/** Reads types off declarations. It evaluates no function, and so is far quicker than a trace. */
export class Types implements DeclaredTypes {
  private readonly analysis: Analysis;
  private readonly types = new Map<Node, Type | undefined>();
  private readonly declarations = new Map<Node, Declared[]>();
  private readonly implementers = new Map<Node, Target[]>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  classAt(program: Program, node: Node): ClassRef | undefined {
    return this.classOf(this.typeAt(program, node));
  }

  isClosed(program: Program, node: Node): boolean {
    const isClosed = (type: Type | undefined): boolean =>
      !!type && typingOf(program).isClosed(type.node);
    const type = this.typeAt(program, node);
    return isClosed(type) || isClosed(this.classOf(type));
  }

  nameOf(program: Program, node: Node): string | undefined {
    const type = this.typeAt(program, node);
    return type && nameOfInstance(type.program, type.node);
  }

  calleeAt(program: Program, node: Node, call?: Call): Callee | undefined {
    const count = call?.args.length;
    const expr = program.expr(node);
    const declared = this.declarationsAt(program, node);
    const names = [...new Set([program.nameOf(node), this.chainAt(program, node)])];
    const callee: Callee = { functions: [], classes: [], isOpen: true, names };
    const written = this.overloadsFor(program, this.functionsAmong(declared, count), call);
    if (written.length > 0) {
      const functions = written.flatMap((target) => this.withCode(target, count));
      return {
        ...callee,
        functions,
        isOpen: functions.length === 0,
        isAbstract: functions[0] !== written[0],
      };
    }
    const made = declared.find(isClass);
    if (made && typingOf(program).fitsByMethods) return { ...callee, flows: CONVERTS };
    if (made)
      return {
        ...callee,
        classes: [{ program: made.program, node: made.write.at }],
        isOpen: false,
      };
    const accessed = expr.is === "member" && this.accessedAt(program, expr, count);
    if (accessed) return { ...callee, flows: accessing(accessed.field, accessed.isWrite) };
    const isNamed = /^(?:member|import|name)$/.test(expr.is);
    return isNamed && declared.length === 0 ? callee : undefined;
  }

  /** A dotted name that begins at the last link whose type is declared, in whichever file. */
  private chainAt(program: Program, node: Node, depth = 0): string {
    const expr = program.expr(depth < LONGEST_CHAIN ? program.resolve(node) : node);
    const inner = (part: Node): string =>
      this.nameOf(program, part) ?? this.chainAt(program, part, depth + 1);
    if (expr.is === "member" && depth < LONGEST_CHAIN) return `${inner(expr.object)}.${expr.key}`;
    return expr.is === "call" && depth < LONGEST_CHAIN
      ? `${inner(expr.callee)}()`
      : program.nameOf(node);
  }

  /** Those whose parameters have the very types of the arguments, if any have. */
  private overloadsFor(program: Program, targets: Target[], call: Call | undefined): Target[] {
    if (!call || targets.length < 2) return targets;
    const isText = (node: Node): boolean =>
      typeof program.literal(node) === "string" || program.expr(node).is === "text";
    const given = call.args.map(
      ({ value }) => this.nameOf(program, value) ?? (isText(value) ? "String()" : undefined),
    );
    const exact = targets.filter(({ program: own, fn }) =>
      own.parametersOf(fn).every(({ parameter, binding }) => {
        const [name, type] = [given[parameter.index], binding.writes[0]?.type];
        return !name || !type || name === nameOfInstance(own, type);
      }),
    );
    return exact.length > 0 ? exact : targets;
  }

  /** Of overloads, those of the nearest class that has one for this many arguments. */
  private functionsAmong(declared: Declared[], count: number | undefined): Target[] {
    const fitting = declared
      .filter(isFunction)
      .map(({ program, write }) => ({ program, fn: write.at }))
      .filter(({ program, fn }) => count === undefined || typingOf(program).takes(fn, count));
    return fitting.filter(({ fn }) => fn.parent === fitting[0]?.fn.parent);
  }

  private withCode(target: Target, count: number | undefined): Target[] {
    if (target.fn.field("body")) return [target];
    const all = cached(this.implementers, target.fn, () => implementersOf(this.analysis, target));
    return all.filter(
      ({ program, fn }) => count === undefined || typingOf(program).takes(fn, count),
    );
  }

  private accessedAt(
    program: Program,
    { object, key }: Member,
    count = 0,
  ): { field: string; isWrite: boolean; declared: Declared } | undefined {
    const accessed = typingOf(program).accessedBy?.(key, count);
    const own = accessed && this.classAt(program, object);
    const declared =
      own && declaredInClass(this.analysis, own, accessed.field).find((one) => !isFunction(one));
    return declared && { ...accessed, declared };
  }

  private declarationsAt(program: Program, node: Node): Declared[] {
    const known = this.declarations;
    if (!known.has(node)) known.set(node, []).set(node, this.findDeclarations(program, node));
    return known.get(node) as Declared[];
  }

  private findDeclarations(program: Program, node: Node): Declared[] {
    const expr = program.expr(node);
    if (expr.is === "import") return this.inPackage(program, expr.module, expr.path);
    if (expr.is === "member" && !expr.index) return this.asMember(program, expr);
    const write = expr.is === "name" ? program.bindingOf(node)?.writes[0] : undefined;
    return write ? [{ program, write }] : [];
  }

  private inPackage(from: Program, module: string, [name, ...keys]: Path): Declared[] {
    const top = name ? declaredInPackage(this.analysis, from, module, name) : [];
    return keys.reduce(([outer], key) => {
      const own = outer && this.classOf(this.typeOf(outer));
      return own ? declaredInClass(this.analysis, own, key) : [];
    }, top);
  }

  private asMember(program: Program, { object, key }: Member): Declared[] {
    const owner = program.expr(object);
    if (owner.is === "import") return this.inPackage(program, owner.module, [...owner.path, key]);
    let own = this.classAt(program, object);
    while (own) {
      const declared = declaredInClass(this.analysis, own, key);
      // A bare name may also be a member of a class round the own one.
      const node =
        owner.is === "self" && !owner.isSuper && own.node.closest(program.dialect.kinds.class);
      if (declared.length > 0 || !node) return declared;
      own = { program, node };
    }
    return [];
  }

  private classOf(type: Type | undefined): ClassRef | undefined {
    if (!type || type.program.dialect.kinds.class.has(type.node.kind)) return type;
    const name = type.program.dialect.typeName(type.node);
    const declared = name && this.declarationsAt(type.program, name).find(isClass);
    return declared && { program: declared.program, node: declared.write.at };
  }

  private itemOf(type: Type | undefined): Type | undefined {
    const node = type && typingOf(type.program).itemType(type.node);
    return node && { program: type.program, node };
  }

  private typeAt(program: Program, node: Node): Type | undefined {
    const known = this.types;
    if (!known.has(node)) known.set(node, undefined).set(node, this.findType(program, node));
    return known.get(node);
  }

  private findType(program: Program, node: Node): Type | undefined {
    const written = typingOf(program).writtenType(node);
    if (written) return { program, node: written };
    if (program.dialect.typeName(node)) return { program, node };
    const expr = program.expr(node);
    if (expr.is === "call") return this.resultOf(program, expr, 0);
    if (expr.is === "member" && (expr.index || /^(?:\d+|\*)$/.test(expr.key)))
      return this.itemOf(this.typeAt(program, expr.object));
    if (expr.is === "self") {
      const own = node.closest(program.dialect.kinds.class);
      return (
        own &&
        (expr.isSuper
          ? lineageOf(this.analysis, { program, node: own })[1]
          : { program, node: own })
      );
    }
    const declared = this.declarationsAt(program, node).find((one) => !isFunction(one));
    return declared && this.typeOf(declared);
  }

  private typeOf(declared: Declared): Type | undefined {
    const { program, write } = declared;
    const { from, type, at } = write;
    if (type) return { program, node: type };
    if (isClass(declared)) return { program, node: at };
    if (from.is !== "value") return undefined;
    const [key] = from.path;
    if (key === undefined) return this.typeAt(program, from.node);
    if (key === ITEM) return this.itemOf(this.typeAt(program, from.node));
    const [call, position] = [program.call(from.node), resultAt(key)];
    return call && position ? this.resultOf(program, call, position) : undefined;
  }

  private resultOf(program: Program, { callee, args }: Call, position: number): Type | undefined {
    const declared = this.declarationsAt(program, callee);
    const [target] = this.functionsAmong(declared, args.length);
    const node = target && typingOf(program).resultType(target.fn, position);
    if (target) return node && { program: target.program, node };
    const made = declared.find(isClass);
    const expr = program.expr(callee);
    if (made || expr.is !== "member") return made && this.typeOf(made);
    const accessed = this.accessedAt(program, expr, args.length);
    if (accessed) return this.typeOf(accessed.declared);
    const takesItem = program.knowledge.givenByMethod(expr.key) === "part";
    return takesItem ? this.itemOf(this.typeAt(program, expr.object)) : undefined;
  }
}
