import type { Span } from "../model/finding.ts";
import type { Node } from "../syntax/node.ts";
import type { Family } from "../syntax/script.ts";

/**
 * The keys that lead from a value to one of its parts. A key that ends in `)` stands for a method's
 * result.
 */
export type Path = readonly string[];
/** Any element or property. */
export const ITEM = "*";
/** The keys of a collection, not its values. */
export const KEYS = "#keys";

export type Literal = string | number | boolean | null;

export interface Argument {
  value: Node;
  /** A keyword argument, or an attribute of a JSX element. */
  name?: string;
  spread?: boolean;
}

export interface Entry {
  /** Undefined for a computed key or a spread. */
  key?: string;
  keyNode?: Node;
  value: Node;
  spread?: boolean;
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
  | { is: "self" }
  | { is: "member"; object: Node; key: string; index?: Node }
  | Call
  /** `numbers` are pieces that are formatted as numbers, and stand as "0" in the parts. */
  | { is: "text"; parts: (string | Node)[]; numbers?: Node[] }
  | { is: "choice"; options: Node[] }
  | { is: "list"; items: Argument[] }
  | { is: "record"; entries: Entry[] }
  | { is: "function" }
  | { is: "class" }
  /**
   * `and` and `or` give one of their operands; `not`, `==`, `!=`, `in`, `not in` and the rest give
   * a number or a boolean.
   */
  | { is: "operation"; operator: string; operands: Node[] }
  | { is: "unknown" };

export interface Parameter {
  is: "parameter";
  fn: Node;
  /** The whole parameter, of which this name may be a destructured part. */
  node: Node;
  index: number;
  /** Undefined when the parameter is destructured. */
  name: string | undefined;
  path: Path;
  rest?: boolean;
}

export type Source =
  | { is: "value"; node: Node; path: Path }
  | Parameter
  | { is: "import"; module: string; path: Path }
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
  /** The scope in which it says that the name is not local. */
  notLocalIn?: Node;
  writes?: Write[];
  exported?: boolean;
}

export interface Branch {
  test: Node;
  /** The code that runs only when the test holds, and only when it fails. */
  whenTrue?: Span;
  whenFalse?: Span;
  /** For statements: the block on each side. An assertion has a false side that always leaves. */
  trueBlock?: Node;
  falseBlock?: Node | "leaves";
}

export interface Assignment {
  target: Node;
  value: Node;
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
    | "return"
    | "assignment"
    | "entry",
    ReadonlySet<string>
  >;
  /** The node under brackets, awaits and casts; the node itself if it is no such wrapper. */
  unwrap(node: Node): Node;
  lower(node: Node): Expr;
  /** Undefined when the identifier is not a variable here, as with an attribute's name. */
  occurrence(name: Node): Occurrence | undefined;
  assignment(node: Node): Assignment | undefined;
  /** A key with its value: an object's property, a keyword argument, a JSX attribute. */
  entry(node: Node): Entry | undefined;
  /** The fields and methods that a class declares in its body. */
  members(classNode: Node): { name: string; write: Write; isPrivate: boolean }[];
  /** Expressions that a function gives back, other than through return statements. */
  implicitResults(fn: Node): Node[];
  functionName(fn: Node): Node | undefined;
  branch(node: Node): Branch | undefined;
  /** For a switch: what it looks at, and the arms that run only for literal values. */
  literalCases(node: Node): { subject: Node; cases: Span[] } | undefined;
  /** The blocks of which exactly one runs to its end, for a statement that has such a set. */
  arms(statement: Node): Node[] | undefined;
  leaves(statement: Node): boolean;
  typeName(type: Node): Node | undefined;
  /**
   * An ast-grep rule for the calls, assignments and entries whose name matches a regular
   * expression.
   */
  sitesMatching(regex: string, hasJsx: boolean): object;
  /** An ast-grep rule for the short statements that may give something another name. */
  aliasRule: object;
}
