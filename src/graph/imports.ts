import type { Span } from "../model/finding.ts";
import type { Family } from "../syntax/languages.ts";
import { anyKind, type Node } from "../syntax/node.ts";

export interface Import extends Span {
  specifier: string;
  isTypeOnly?: boolean;
  /** The names that it takes. In Python each may be a module of its own. */
  names: string[];
  /** It stands in a `try`, so the program can do without it. */
  isOptional?: boolean;
}

const JS_IMPORTS = {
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

function javascriptImport(node: Node): Import[] {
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

function pythonImports(node: Node): Import[] {
  const guard = node.closest(new Set(["if_statement"]));
  const flags = {
    isTypeOnly:
      (/\bTYPE_CHECKING$/.test(guard?.field("condition")?.text ?? "") &&
        node.parent === guard?.field("consequence")) ||
      undefined,
    isOptional: !!node.closest(TRY) || undefined,
  };
  if (node.kind === "call") {
    const name = node.field("arguments")?.children[0];
    const specifier = /^["']([\w.]+)["']$/.exec(name?.text ?? "")?.[1];
    return name && specifier ? [{ specifier, ...name.span, names: [], ...flags }] : [];
  }
  const module = node.field("module_name");
  const named = node.children
    .filter((child) => child !== module)
    .map((child) => child.field("name") ?? child);
  if (module)
    return [
      { specifier: module.text, ...module.span, names: named.map(({ text }) => text), ...flags },
    ];
  return named.map((name) => ({ specifier: name.text, ...name.span, names: [], ...flags }));
}

export function importsIn(root: Node, family: Family): Import[] {
  if (family === "js") return root.findAll(JS_IMPORTS).flatMap(javascriptImport);
  const dynamic = {
    kind: "call",
    has: { field: "function", regex: "^(importlib\\.)?import_module$|^__import__$" },
  };
  return root
    .findAll({ any: [anyKind(["import_statement", "import_from_statement"]), dynamic] })
    .flatMap(pythonImports);
}
