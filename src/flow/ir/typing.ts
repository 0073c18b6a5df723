import type { Node } from "../../syntax/node.ts";
import type { Path } from "./dialect.ts";

/** How a typed language writes the declarations that stand outside its functions. */
export interface Declarations {
  kinds: ReadonlySet<string>;
  namesOf(declaration: Node): string[];
}

/** What a language adds whose compiler enforces the types that its code declares. */
export interface Typing {
  declarations: Declarations;
  /** The name that rules/flow has for a package, or for what it declares. */
  nameOfImport(module: string, path: Path): string;
  /** The type that an expression spells out itself, as a cast or a `new` does. */
  writtenType(node: Node): Node | undefined;
  /** What a collection of this type holds. */
  itemType(type: Node): Node | undefined;
  resultType(fn: Node, position: number): Node | undefined;
  /** Whether a type, or a class, admits no free text. */
  isClosed(type: Node): boolean;
  /** Whether a function can be called with so many arguments. */
  takes(fn: Node, count: number): boolean;
  /** For a method that is written outside its type: that type. */
  receiverType?(fn: Node): Node | undefined;
  /** The field that a method which no code spells out reads or writes. */
  accessedBy?(method: string, count: number): { field: string; isWrite: boolean } | undefined;
  /** A class fits an interface by having its methods, and need not name it. */
  fitsByMethods: boolean;
  /** How a file shows that it may give an abstract method its code. */
  implementerSign(type: string, method: string): { word: string; preceding: string };
}
