import { anyKind, type Node } from "../../syntax/node.ts";
import type { Import, ImportReader } from "../contract/imports.ts";
import { PythonResolver } from "./resolve.ts";

const IMPORTS = {
  any: [
    anyKind(["import_statement", "import_from_statement"]),
    {
      kind: "call",
      has: { field: "function", regex: "^(importlib\\.)?import_module$|^__import__$" },
    },
  ],
};
const TRY = new Set(["try_statement"]);

function importsAt(node: Node): Import[] {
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

const IMPORT_LINE =
  /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;

function likelyImports(text: string): Pick<Import, "specifier" | "names">[] {
  return [...text.matchAll(IMPORT_LINE)].flatMap(([, module, list = ""]) => {
    const names: string[] = list.replace(/#.*|\bas\s+\w+/g, "").match(/[\w.]+/g) ?? [];
    return module
      ? [{ specifier: module, names }]
      : names.map((specifier) => ({ specifier, names: [] }));
  });
}

export const pythonImports: ImportReader = {
  importsIn: (root) => root.findAll(IMPORTS).flatMap(importsAt),
  likelyImports,
  resolverFor(files) {
    const resolver = new PythonResolver(files);
    return (from, specifier, names) => resolver.resolve(from, specifier, names);
  },
  // A module is written with dots, and matched with slashes.
  asTargetGlob: (glob) => (/^\w+(?:\.\w+)+$/.test(glob) ? glob.replaceAll(".", "/") : glob),
};
