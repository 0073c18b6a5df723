import type { Node } from "../../syntax/node.ts";
import type { Expr } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { ownerOfSelf } from "./declarations.ts";

const QUALIFIED_CLASS = /^(?!this\.)[a-z]\w*(?:\.[a-z]\w*)+\.[A-Z]\w*$/;
const LONGEST_NAME = 200;

/** Packages are written in lower case, and classes are not. */
function imported(name: string): Expr {
  const keys = name.split(".");
  const at = keys.findIndex((key) => /^[A-Z]/.test(key));
  return { is: "import", module: keys.slice(0, at).join("."), path: keys.slice(at) };
}

/** For a class that is written with its package. */
export function qualified(node: Node): Expr | undefined {
  const name = node.end - node.start < LONGEST_NAME ? node.text.replace(/\s/g, "") : "";
  return QUALIFIED_CLASS.test(name) ? imported(name) : undefined;
}

function importsOf({ root }: Program): Map<string, string> {
  const names = root.children
    .filter((node) => node.kind === "import_declaration" && !node.child("asterisk"))
    .map(({ children }) => children[0]?.text ?? "");
  return new Map(names.map((name) => [name.replace(/.*\./, ""), name]));
}

/** It is imported, or a class of the own package or of a `*` import, or else a member. */
export function freeName(program: Program, node: Node): Expr | undefined {
  const key = node.text;
  const name = program.shared(importsOf).get(key);
  if (name) return imported(name);
  const owner = ownerOfSelf(node);
  const object = owner?.field("parameters") ?? owner?.field("body");
  const isField = (): boolean => {
    const own = node.kind === "identifier" && node.closest(program.dialect.kinds.class);
    return !!own && !!program.bindings.field(own, key);
  };
  if (/^[A-Z]/.test(key) && !isField()) return { is: "import", module: ".", path: [key] };
  return object && { is: "member", object, key };
}
