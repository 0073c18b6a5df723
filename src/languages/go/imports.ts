import type { Node } from "../../syntax/node.ts";
import { type Import, type ImportReader, impliedImports } from "../contract/imports.ts";
import { GoResolver } from "./resolve.ts";

const IMPORTS = /^import\s*(?:\([^)]*\)|.*)/gm;

const kinds = (...names: string[]): object => ({ any: names.map((kind) => ({ kind })) });

const DECLARED = {
  any: [
    {
      kind: "identifier",
      inside: kinds(
        "parameter_declaration",
        "variadic_parameter_declaration",
        "type_parameter_declaration",
        "function_declaration",
        "var_spec",
        "const_spec",
      ),
    },
    {
      kind: "identifier",
      inside: {
        kind: "expression_list",
        inside: { ...kinds("short_var_declaration", "range_clause"), field: "left" },
      },
    },
    { kind: "type_identifier", inside: { ...kinds("type_spec", "type_alias"), field: "name" } },
  ],
};
const FIELD_KEY = { kind: "literal_element", inside: { kind: "keyed_element", field: "key" } };
const USED = {
  any: [
    { kind: "identifier", not: { inside: FIELD_KEY } },
    { kind: "type_identifier", not: { inside: { kind: "qualified_type" } } },
  ],
};

function importsIn(root: Node): Import[] {
  const written = root.findAll({ kind: "import_spec" }).flatMap((spec) => {
    const path = spec.field("path");
    return path ? [{ specifier: path.text.slice(1, -1), ...path.span, names: [] }] : [];
  });
  // An external test sees its folder's package only through an import.
  if (root.child("package_clause")?.text.endsWith("_test")) return written;
  const declared = new Set(root.findAll(DECLARED).map(({ text }) => text));
  const free = root.findAll(USED).filter(({ text }) => text !== "_" && !declared.has(text));
  return [...written, ...impliedImports(free, (name) => `.#${name}`)];
}

export const goImports: ImportReader = {
  importsIn,
  likelyImports: (text) =>
    (text.match(IMPORTS) ?? [])
      .flatMap((list) => list.match(/"[^"\n]+"/g) ?? [])
      .map((quoted) => ({ specifier: quoted.slice(1, -1), names: [] })),
  resolverFor(files) {
    const resolver = new GoResolver(files);
    return (from, specifier) => resolver.resolve(from, specifier);
  },
  asTargetGlob: (glob) => glob,
};
