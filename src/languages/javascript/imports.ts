import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Import, ImportReader, Resolver, Target } from "../contract/imports.ts";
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

function loaderOf({ kind, text }: Node): Import["loader"] {
  const mode = /["']resolution-mode["']\s*:\s*["'](require|import)/.exec(text)?.[1];
  if (mode === "require" || /^(?:import[^"'{]*=\s*)?require\b/.test(text)) return "require";
  return mode || kind === "call_expression" ? "import" : "statement";
}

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
  // `type as a` takes a value that is named `type`.
  const hasInlineTypes =
    /^(?:im|ex)port\s*\{/.test(clause) &&
    names.length > 0 &&
    names.every((name) => /^type\s+(?!as\s+\S+$)/.test(name));
  const isTypeOnly = isCall
    ? node.closest(IN_TYPE) !== undefined
    : hasInlineTypes || /^(?:im|ex)port\s+type(?:\s*[{*]|\s+(?!from\s*$)[^\s,=])/.test(clause);
  return [
    {
      specifier: source.text.slice(1, -1),
      ...source.span,
      names,
      isTypeOnly: isTypeOnly || undefined,
      hasInlineTypes: hasInlineTypes || undefined,
      loader: loaderOf(node),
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
    const resolve: Resolver = (from, specifier, _names, loader) => [
      cached(targets, `${from}\0${specifier}\0${loader}`, () =>
        resolver.resolve(from, specifier, loader),
      ),
    ];
    resolve.keepsEmptyImports = (from) => resolver.keepsEmptyImports(from);
    return resolve;
  },
  asTargetGlob: withNodePrefix,
};
