import type { Node } from "../../syntax/node.ts";
import { type Import, type ImportReader, impliedImports } from "../contract/imports.ts";
import { JavaResolver } from "./resolve.ts";

const IMPORT = /^\s*import\s+(?:static\s+)?([\w.*]+)/gm;

const kinds = (...names: string[]): object => ({ any: names.map((kind) => ({ kind })) });

const DECLARED_TYPE = {
  any: [
    {
      kind: "identifier",
      inside: kinds(
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "annotation_type_declaration",
      ),
    },
    { kind: "type_identifier", inside: { kind: "type_parameter" } },
  ],
};
const SIMPLE_NAME = {
  any: [
    { kind: "type_identifier", not: { follows: { regex: "^\\.$" } } },
    {
      kind: "identifier",
      inside: { ...kinds("method_invocation", "field_access"), field: "object" },
    },
    { kind: "identifier", inside: kinds("annotation", "marker_annotation") },
    { kind: "identifier", nthChild: 1, inside: { kind: "method_reference" } },
  ],
  regex: "^[A-Z]",
};
const QUALIFIED_NAME = {
  any: [
    kinds("scoped_type_identifier", "field_access"),
    { kind: "scoped_identifier", inside: kinds("annotation", "marker_annotation") },
  ],
  regex: "^([a-z][a-z0-9_]*\\s*\\.\\s*)+[A-Z]\\w*$",
};

/** A class of the own package, or one that is written with its package, needs no import. */
function importsIn(root: Node): Import[] {
  const written = root
    .findAll({ kind: "import_declaration" })
    .flatMap(({ children: [name, star] }) => (name ? [{ name, isWhole: !!star }] : []));
  const known = new Set([
    ...written.map(({ name }) => name.text.replace(/.*\./, "")),
    ...root.findAll(DECLARED_TYPE).map(({ text }) => text),
  ]);
  const free = root.findAll(SIMPLE_NAME).filter(({ text }) => !known.has(text));
  const names = [...new Set(free.map(({ text }) => text))];
  return [
    ...written.map(({ name, isWhole }) => ({
      specifier: isWhole ? `${name.text}.*` : name.text,
      ...name.span,
      names: isWhole ? names : [],
    })),
    ...impliedImports(free, (name) => `.#${name}`),
    ...impliedImports(root.findAll(QUALIFIED_NAME), (name) => name.replace(/\s/g, "")),
  ];
}

export const javaImports: ImportReader = {
  importsIn,
  likelyImports: (text) =>
    [...text.matchAll(IMPORT)].map(([, specifier = ""]) => ({ specifier, names: [] })),
  resolverFor(files) {
    const resolver = new JavaResolver(files);
    return (from, specifier, names) => resolver.resolve(from, specifier, names);
  },
  // A package is written with dots, and matched with slashes.
  asTargetGlob: (glob) =>
    /^\w+(?:\.(?:\w+|\*\*?))+$/.test(glob) ? glob.replaceAll(".", "/") : glob,
};
