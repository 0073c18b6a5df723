import type { Span } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import type { Family } from "../../syntax/script.ts";
import type { Statement } from "./statement.ts";

/**
 * The keys that lead from a value to one of its parts. A key that ends in `)` stands for a method's
 * result.
 */
export type Path = readonly string[];
/** Any element or property. */
export const ITEM = "*";
/** The keys of a collection, not its values. */
export const KEYS = "#keys";
/** What a loop over a collection is given: a list's items, but a dictionary's keys. */
export const EACH = "#each";

/** The key of one of a call's several results. The first is the call's own value. */
export const resultKey = (position: number): string => `$${position}`;
export const resultAt = (key: string | undefined): number | undefined =>
  key && /^\$\d$/.test(key) ? Number(key[1]) : undefined;

export type Literal = string | number | boolean | null;

export interface Argument {
  value: Node;
  /** A keyword argument, or an attribute of a JSX element. */
  name?: string;
  /** `keys` for a spread that gives keyword arguments. */
  spread?: boolean | "keys";
}

export interface Entry {
  /** Undefined for a computed key or a spread. */
  key?: string;
  keyNode?: Node;
  value: Node;
  spread?: boolean | "keys";
}

export interface Call {
  is: "call";
  callee: Node;
  args: Argument[];
  form: "call" | "new" | "tag" | "element";
}

/** An expression as the analysis sees it, in any language. */
export type Expr =
  | { is: "literal"; value: Literal }
  | { is: "regex"; source: string; flags: string }
  | { is: "name"; name: string }
  | { is: "self"; isSuper?: boolean }
  /** A package, or what it declares, where no variable stands for it. */
  | { is: "import"; module: string; path: Path }
  /** Several values that are returned or assigned at once. Taken as one, they are the first. */
  | { is: "results"; values: Node[] }
  | { is: "member"; object: Node; key: string; index?: Node }
  | Call
  /**
   * `numbers` are pieces that are formatted as numbers, and stand as "0" in the parts. With an
   * operator, it may be arithmetic after all.
   */
  | { is: "text"; parts: (string | Node)[]; numbers?: Node[]; operator?: string }
  /** A test chooses the first option or the second. `isCopy`: their items, in other places. */
  | { is: "choice"; options: Node[]; test?: Node | undefined; isCopy?: boolean }
  /** The `clauses` of a comprehension are its loops and conditions. */
  | { is: "list"; items: Argument[]; clauses?: Node[] }
  | { is: "record"; entries: Entry[]; clauses?: Node[] }
  | { is: "function" }
  | { is: "class" }
  /**
   * `and` and `or` give one of their operands; `not`, `==`, `!=`, `in`, `not in` and the rest give
   * a number or a boolean.
   */
  | { is: "operation"; operator: string; operands: Node[] }
  | { is: "unknown" };

/** The index of the parameter that holds what a method is called on, where one does. */
export const RECEIVER = -1;

export interface Parameter {
  is: "parameter";
  fn: Node;
  /** The whole parameter, of which this name may be a destructured part. */
  node: Node;
  index: number;
  /** Undefined when the parameter is destructured. */
  name: string | undefined;
  path: Path;
  /** `keys` for the one that takes the remaining keyword arguments. */
  rest?: boolean | "keys";
}

export type Source =
  | { is: "value"; node: Node; path: Path }
  | Parameter
  | { is: "import"; module: string; path: Path; isDefault?: boolean }
  | { is: "unknown" };

export interface Write {
  at: Node;
  from: Source;
  /** The part of the variable that is written. Empty for the whole. */
  into: Path;
  /**
   * `entry` writes are in place when their scope begins; `default` ones stand beside another write
   * and replace nothing.
   */
  timing: "statement" | "entry" | "default" | "append";
  type?: Node;
}

/** What one occurrence of a name does. With neither a scope nor writes it is a read. */
export interface Occurrence {
  /** The scope in which it declares the name. */
  scope?: Node;
  /** The offset from which that declaration holds, where it does not in all of its scope. */
  since?: number;
  /** The scope in which it says that the name is not local. */
  notLocalIn?: Node;
  writes?: Write[];
  isReadToo?: boolean;
  exported?: boolean;
}

export interface Branch {
  test: Node;
  /** The code that runs only when the test holds, and only when it fails. */
  whenTrue?: Span;
  whenFalse?: Span;
  /** A statement's `else`. */
  falseBlock?: Node;
}

export interface Assignment {
  target: Node;
  value: Node;
  /** As `+=` is: the whole assignment then lowers to the new value. */
  isCompound?: boolean;
}

/** One target of a destructuring pattern. With no key it takes the rest. */
export interface Part {
  node: Node;
  key?: string;
  fallback?: Node | undefined;
}

export const DEFAULT = "default";
/** What a file exports in the place of a module. */
export const WHOLE = "#whole";
/** Every name of another module. */
export const ANY_NAME = "*";

export type Export = { name: string } & ({ node: Node } | { module: string; path: Path });

export interface Member {
  name: string;
  write: Write;
  isPrivate: boolean;
  /** For a property that is computed: the function that reading it runs. */
  getter?: Node | undefined;
  /** For a field that the class's generated constructor fills: its default, if it has one. */
  filled?: { fallback: Node | undefined } | undefined;
}

/** All that the analysis needs to know about one language's syntax. */
export interface Dialect {
  family: Family;
  kinds: Record<
    | "name"
    | "string"
    | "function"
    | "class"
    | "block"
    | "loop"
    | "branch"
    | "member"
    | "call"
    | "return"
    | "assignment"
    | "entry",
    ReadonlySet<string>
  >;
  /** The node under brackets, awaits and casts; the node itself if it is no such wrapper. */
  unwrap(node: Node): Node;
  /** The expressions that `unwrap` passes over, and that run all the same. */
  passedOver?(node: Node): Node[];
  lower(node: Node): Expr;
  /** The expression that uses a node, where the grammar has another parent for it. */
  userOf?(node: Node): Node | undefined;
  statement(node: Node): Statement;
  /** The names that a file declares outside its functions, where those are quick to list. */
  outerNames?(root: Node): string[];
  /** Whether a read of a variable takes its address, through which it may then be changed. */
  takesAddress?(read: Node): boolean;
  /** Undefined for a target that is no pattern. */
  parts(target: Node): Part[] | undefined;
  /** Whether a node declares a name though it is of none of the kinds of `name`. */
  declaresOtherwise?(node: Node): boolean;
  /** Undefined when the identifier is not a variable here, as with an attribute's name. */
  occurrence(name: Node): Occurrence | undefined;
  assignment(node: Node): Assignment | undefined;
  /** A key with its value: an object's property, a keyword argument, a JSX attribute. */
  entry(node: Node): Entry | undefined;
  /** The fields and methods that a class declares in its body. */
  members(classNode: Node): Member[];
  /** What a class extends, and the types that it only says that it fits. */
  heritage(classNode: Node): { bases: Node[]; interfaces: Node[] };
  /** The name under which `members` lists a constructor. */
  constructorName: string;
  /** The method, or the class, whose own object a `this` or `self` means. */
  ownerOfSelf(self: Node): Node | undefined;
  /** Whether a function gives back a sequence of what it yields. */
  yields(node: Node): "one" | "each" | undefined;
  /** Expressions that a function gives back, other than through return statements. */
  implicitResults(fn: Node): Node[];
  functionName(fn: Node): Node | undefined;
  branch(node: Node): Branch | undefined;
  typeName(type: Node): Node | undefined;
  /**
   * An ast-grep rule for the calls, assignments and entries whose name matches a regular
   * expression.
   */
  sitesMatching(regex: string, hasJsx: boolean): object;
  /** An ast-grep rule for the short statements that may give something another name. */
  aliasRule?: object;
}
