import { isMinified } from "../../model/lines.ts";
import { cached, once } from "../../model/maps.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { blanked } from "../../syntax/repair.ts";
import { type Binding, Bindings } from "./bindings.ts";
import { type ControlFlow, controlFlowOf } from "./cfg.ts";
import {
  type Call,
  type Dialect,
  type Export,
  type Expr,
  ITEM,
  type Literal,
  type Parameter,
  type Path,
  type Write,
} from "./dialect.ts";
import type { Knowledge } from "./knowledge.ts";
import { Reaching } from "./reaching.ts";
import type { Typing } from "./typing.ts";

/** How many aliases in a row are followed to find what a name stands for. */
export const LONGEST_ALIAS_CHAIN = 24;
/** Stands for an unknown piece in the known text of a string. */
export const HOLE = "\0";
const LONGEST_KNOWN_TEXT = 2000;

/** Calls that give back their first argument, as far as the analysis cares. */
const TRANSPARENT =
  /^(?:Object\.freeze|(?:\w+\.)?(?:useCallback|debounce|throttle|memo|forwardRef|cache|frozenset|defineComponent))$/;

/** The file from which another imports a type, and the type's name there. */
export type TypeImport = (
  from: Program,
  name: string,
) => { program: Program; name: string } | undefined;

/** A dialect with the questions that take a whole program to answer. */
export interface ProgramDialect extends Dialect {
  /** True when a type admits only numbers, booleans or listed literals at this path. */
  isClosedType?(program: Program, type: Node, path: Path, imported: TypeImport): boolean;
  /**
   * What a framework passes for this parameter, as a root for the patterns in rules/flow:
   * `$request`, say.
   */
  findRole(program: Program, parameter: Parameter): string | undefined;
  /** Whether a function answers only requests for paths that are written out in full. */
  hasFixedPath?(program: Program, fn: Node): boolean;
  /** The function whose result a framework passes for a parameter. */
  supplierOf?(program: Program, parameter: Parameter): Node | undefined;
  /** The role that a parameter has once its function is handed to the library's call of this name. */
  roleGivenBy?(host: string, parameter: Parameter): string | undefined;
  /** The function or the class that a table of routes would name, to fill a parameter. */
  routedBy?(program: Program, parameter: Parameter): Node | undefined;
  /** The role that the parameter gets from the route in which a reference to that stands. */
  roleByRoute?(program: Program, reference: Node, parameter: Parameter): string | undefined;
  exportsOf(program: Program): Export[];
  /**
   * Set where a module is a namespace: each of its top-level names can be imported, and so can the
   * modules inside it, under the specifier that this gives.
   */
  submodule?(module: string, name: string): string;
  /** What a name means that no variable declares: an import, or a member of the own object. */
  freeName?(program: Program, name: Node): Expr | undefined;
  typing?: Typing;
}

/** Whether other files can take each name at a file's top level, with no export that lists it. */
export const offersAllNames = ({ dialect }: Program): boolean =>
  !!(dialect.submodule ?? dialect.typing);

interface Filled {
  binding: Binding;
  parameter: Parameter;
}

export interface Location {
  offset: number;
  line: number;
  column: number;
}

export interface ProgramSetup {
  root: Node;
  path: string;
  text: string;
  hasJsx: boolean;
  /** Where an offset of `text` stands in the file. */
  locate(offset: number): Location;
  dialect: ProgramDialect;
  knowledge: Knowledge;
  /** The config's `security.sanitizers`. */
  sanitizers: string[];
  qualifiedName(program: Program, node: Node, depth: number): string;
}

/**
 * One file's code, with the questions about it that need no tracing. Every answer is worked out
 * once, on demand.
 */
export class Program {
  readonly root: Node;
  readonly path: string;
  readonly hasJsx: boolean;
  readonly locate: ProgramSetup["locate"];
  readonly dialect: ProgramDialect;
  readonly knowledge: Knowledge;
  readonly sanitizers: string[];
  readonly bindings: Bindings;
  readonly reaching: Reaching;
  private readonly qualifiedName: ProgramSetup["qualifiedName"];
  private readonly withoutComments: () => string;
  private readonly mentioned = new Map<string, boolean>();
  private readonly exprs = new Map<Node, Expr>();
  private readonly names = new Map<Node, string>();
  private readonly texts = new Map<Node, string>();
  private readonly roles = new Map<Parameter, string | undefined>();
  private readonly results = new Map<Node, Node[]>();
  private readonly parameters = new Map<Node, Filled[]>();
  private readonly flows = new Map<Node, ControlFlow>();
  private readonly memory = new Map<(program: Program) => unknown, unknown>();

  constructor(setup: ProgramSetup) {
    this.root = setup.root;
    this.path = setup.path;
    this.withoutComments = once(() => blanked(setup.text, setup.root.comments()));
    this.hasJsx = setup.hasJsx;
    this.locate = setup.locate;
    this.dialect = setup.dialect;
    this.knowledge = setup.knowledge;
    this.sanitizers = setup.sanitizers;
    this.qualifiedName = setup.qualifiedName;
    this.bindings = new Bindings(setup.root, setup.dialect, !!setup.dialect.freeName);
    this.reaching = new Reaching(
      setup.dialect,
      (owner) => this.flowOf(owner),
      (node) => this.ownerOf(node),
    );
  }

  /** The file's code. Comments are blanked, so that no word in one decides a verdict. */
  get text(): string {
    return this.withoutComments();
  }

  /**
   * Whether the code matches anywhere. The answer is kept, since it is asked for each function or
   * sink.
   */
  mentions(pattern: RegExp): boolean {
    return cached(this.mentioned, pattern.source, () => pattern.test(this.text));
  }

  codeOf({ start, end }: Node): string {
    return this.text.slice(start, end);
  }

  /** The result of `make` for this program, made at most once. */
  shared<T>(make: (program: Program) => T): T {
    return cached(this.memory, make, () => make(this)) as T;
  }

  /** The function in which a node runs, or the file's root. */
  ownerOf(node: Node): Node {
    return node.closest(this.dialect.kinds.function) ?? this.root;
  }

  flowOf(owner: Node): ControlFlow {
    return cached(this.flows, owner, () => controlFlowOf(this.dialect, owner));
  }

  /** Code that a tool has packed, in which neither names nor lines tell anything. */
  readonly isMinified = once(() => isMinified(this.root.text));

  readonly exports = once(() => this.dialect.exportsOf(this));

  /** The variables that a function's parameters fill. */
  parametersOf(fn: Node): Filled[] {
    return cached(this.parameters, fn, () => this.findParameters(fn));
  }

  private findParameters(fn: Node): Filled[] {
    const lists = [fn.field("receiver"), fn.field("parameters") ?? fn.field("parameter")];
    const names = lists.flatMap((list) => list?.findAll(anyKind(this.dialect.kinds.name)) ?? []);
    return [...new Set(names.flatMap((name) => this.bindings.of(name) ?? []))].flatMap(
      (binding) => {
        const from = binding.writes[0]?.from;
        return from?.is === "parameter" && from.fn === fn ? [{ binding, parameter: from }] : [];
      },
    );
  }

  expr(node: Node): Expr {
    return cached(this.exprs, node, () => this.lower(this.dialect.unwrap(node)));
  }

  private lower(node: Node): Expr {
    const { dialect } = this;
    const expr = dialect.lower(node);
    if (expr.is !== "name" || !dialect.freeName || this.bindings.of(node)) return expr;
    return dialect.freeName(this, node) ?? expr;
  }

  call(node: Node | undefined): Call | undefined {
    const expr = node && this.expr(node);
    return expr?.is === "call" ? expr : undefined;
  }

  /** The method that a call names, with the value that it is called on. */
  method(call: Call): { name: string; receiver: Node } | undefined {
    const callee = this.expr(call.callee);
    return callee.is === "member" ? { name: callee.key, receiver: callee.object } : undefined;
  }

  /** The argument at a position or under a keyword, whichever of them the call has. */
  argument(call: Call, ...places: (number | string)[]): Node | undefined {
    const positional = call.args.filter((arg) => arg.name === undefined);
    const at = (place: number | string) =>
      typeof place === "number"
        ? positional.at(place)
        : call.args.find((arg) => arg.name === place);
    return places.map(at).find(Boolean)?.value;
  }

  /** The variable, or the field of `this`, that an expression reads. */
  bindingOf(node: Node): Binding | undefined {
    const expr = this.expr(node);
    if (expr.is === "name") return this.bindings.of(this.dialect.unwrap(node));
    const owner =
      expr.is === "member" &&
      this.expr(expr.object).is === "self" &&
      node.closest(this.dialect.kinds.class);
    return owner && expr.is === "member" ? this.bindings.field(owner, expr.key) : undefined;
  }

  /** The writes that give a variable its value here, leaving out a start as null. */
  definitions(node: Node): Write[] {
    const binding = this.bindingOf(node);
    if (!binding) return [];
    return this.reaching.writesAt(binding, node).filter(({ from }) => {
      const value = from.is === "value" ? this.expr(from.node) : undefined;
      return !(value?.is === "literal" && value.value === null);
    });
  }

  /**
   * The expression that a node stands for, through variables with one value and properties of
   * literal objects.
   */
  resolve(node: Node, depth = 0): Node {
    const own = this.dialect.unwrap(node);
    if (depth > LONGEST_ALIAS_CHAIN) return own;
    const expr = this.expr(own);
    const [write, another] = this.definitions(own);
    if (write?.from.is === "value" && !another)
      return this.partOf(write.from.node, write.from.path, depth + 1) ?? own;
    if (expr.is === "member" && !write)
      return this.partOf(expr.object, [expr.key], depth + 1) ?? own;
    const wrapped =
      expr.is === "call" && TRANSPARENT.test(expr.callee.text) ? expr.args[0]?.value : undefined;
    return wrapped ? this.resolve(wrapped, depth + 1) : own;
  }

  /** The expression at a path inside a literal object, a class or an instance of one. */
  partOf(node: Node, path: Path, depth = 0): Node | undefined {
    const whole = this.resolve(node, depth);
    const [key, ...rest] = path;
    if (key === undefined) return whole;
    if (key === ITEM || depth > LONGEST_ALIAS_CHAIN) return undefined;
    const expr = this.expr(whole);
    if (expr.is === "record") {
      for (const entry of expr.entries.toReversed()) {
        const part =
          entry.spread || entry.key === key
            ? this.partOf(entry.value, entry.spread ? path : rest, depth + 1)
            : undefined;
        if (part) return part;
      }
    }
    const owner = expr.is === "call" ? this.resolve(expr.callee, depth + 1) : whole;
    const [write, another] =
      (this.expr(owner).is === "class" && this.bindings.field(owner, key)?.writes) || [];
    return write?.from.is === "value" && !another
      ? this.partOf(write.from.node, rest, depth + 1)
      : undefined;
  }

  /** An option of a call: a keyword argument, or a property of an object among its arguments. */
  option(call: Call, name: string): Node | undefined {
    const inObjects = call.args
      .filter((arg) => arg.name === undefined)
      .map((arg) => this.partOf(arg.value, [name]));
    return this.argument(call, name) ?? inObjects.findLast(Boolean);
  }

  literal(node: Node | undefined): Literal | undefined {
    const expr = node && this.expr(this.resolve(node));
    return expr?.is === "literal" ? expr.value : undefined;
  }

  functionAt(node: Node | undefined): Node | undefined {
    const target = node && this.resolve(node);
    return target && this.expr(target).is === "function" ? target : undefined;
  }

  /** A dotted name with imports and aliases resolved: `run` may give `child_process.exec`. */
  nameOf(node: Node, depth = 0): string {
    if (!this.names.has(node)) {
      this.names.set(node, "?");
      if (depth <= LONGEST_ALIAS_CHAIN * 2)
        this.names.set(node, this.qualifiedName(this, node, depth));
    }
    return this.names.get(node) as string;
  }

  roleOf(parameter: Parameter): string | undefined {
    return cached(this.roles, parameter, () => {
      // Finding the role may ask for names that depend on it.
      this.roles.set(parameter, undefined);
      return this.dialect.findRole(this, parameter);
    });
  }

  /** What is known of how a string begins and goes on, with a HOLE for each unknown piece. */
  knownText(node: Node, depth = 0): string {
    if (depth > LONGEST_ALIAS_CHAIN) return HOLE;
    if (!this.texts.has(node)) {
      this.texts.set(node, HOLE);
      this.texts.set(node, this.spellOut(node, depth + 1).slice(0, LONGEST_KNOWN_TEXT));
    }
    return this.texts.get(node) as string;
  }

  private spellOut(node: Node, depth: number): string {
    const target = this.resolve(node);
    const expr = this.expr(target);
    if (expr.is === "literal") return String(expr.value);
    if (expr.is === "text")
      return expr.parts
        .map((part) => (typeof part === "string" ? part : this.knownText(part, depth)))
        .join("");
    // After appends, a variable still begins as its first value did.
    const [first, ...later] = this.bindingOf(target)?.writes ?? [];
    const onlyGrows = later.length > 0 && later.every((write) => write.timing === "append");
    return onlyGrows && first?.from.is === "value"
      ? this.knownText(first.from.node, depth) + HOLE
      : HOLE;
  }

  /** Every expression that a function returns or yields. */
  resultsOf(fn: Node): Node[] {
    const { kinds } = this.dialect;
    return cached(this.results, fn, () => {
      const statements = fn
        .findAll(anyKind(kinds.return))
        .filter((statement) => statement.closest(kinds.function) === fn);
      return [
        ...this.dialect.implicitResults(fn),
        ...statements.flatMap((statement) => statement.children.slice(0, 1)),
      ];
    });
  }

  /**
   * The node that uses an expression, past any brackets and casts, with the expression as that node
   * holds it.
   */
  userOf(node: Node): { user: Node | undefined; used: Node } {
    const inner = this.dialect.unwrap(node);
    let used = node;
    while (used.parent && this.dialect.unwrap(used.parent) === inner) used = used.parent;
    return { user: this.dialect.userOf?.(used) ?? used.parent, used };
  }
}
