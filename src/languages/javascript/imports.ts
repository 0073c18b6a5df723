import { posix } from "node:path";
import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Import, ImportReader, Target } from "../contract/imports.ts";
import { JavascriptResolver, withNodePrefix } from "./resolve.ts";

const IMPORTS = {
  any: [
    { kind: "import_statement" },
    { kind: "export_statement", has: { field: "source", kind: "string" } },
    {
      kind: "call_expression",
      has: {
        field: "function",
        any: [{ kind: "import" }, { kind: "identifier", regex: "^require$" }],
      },
    },
  ],
};
const TRY = new Set(["try_statement"]);
const IN_TYPE = new Set([
  "type_annotation",
  "type_alias_declaration",
  "type_query",
  "type_arguments",
  "interface_declaration",
]);

function importAt(node: Node): Import[] {
  const isCall = node.kind === "call_expression";
  const source = isCall
    ? node.field("arguments")?.children[0]
    : (node.field("source") ?? node.child("import_require_clause")?.field("source"));
  if (
    !source ||
    !(
      source.kind === "string" ||
      (source.kind === "template_string" && !source.text.includes("${"))
    )
  )
    return [];
  const clause = isCall
    ? ""
    : node.text.slice(0, source.start - node.start).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const names =
    /\{([^}]*)\}/
      .exec(clause)?.[1]
      ?.split(",")
      .map((name) => name.trim())
      .filter(Boolean) ?? [];
  const isTypeOnly = isCall
    ? node.closest(IN_TYPE) !== undefined
    : /^(?:im|ex)port\s+type\s*[{*\w](?!rom\b)/.test(clause) ||
      (/^(?:im|ex)port\s*\{/.test(clause) &&
        names.length > 0 &&
        names.every((name) => /^type\s/.test(name)));
  return [
    {
      specifier: source.text.slice(1, -1),
      ...source.span,
      names,
      isTypeOnly: isTypeOnly || undefined,
      isOptional: (isCall && !!node.closest(TRY)) || undefined,
    },
  ];
}

export const javascriptImports: ImportReader = {
  importsIn: (root) => root.findAll(IMPORTS).flatMap(importAt),
  likelyImports: (text) =>
    [...text.matchAll(/\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g)].map(
      ([, specifier = ""]) => ({ specifier, names: [] }),
    ),
  resolverFor(files) {
    const resolver = new JavascriptResolver(files);
    const targets = new Map<string, Target>();
    return (from, specifier) => {
      const key = `${specifier.startsWith(".") ? posix.dirname(from) : from}\0${specifier}`;
      return [cached(targets, key, () => resolver.resolve(from, specifier))];
    };
  },
  asTargetGlob: withNodePrefix,
};
