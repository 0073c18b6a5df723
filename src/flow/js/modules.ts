import type { Node } from "../../syntax/node.ts";
import { ANY_NAME, DEFAULT, type Export, WHOLE } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { assignment, keyOf } from "./expressions.ts";

const COMMON_JS = /^(?:module\.)?exports(?:\.([\w$]+)|\[["']([\w$]+)["']\])?$/;

function namesDeclaredBy(program: Program, declaration: Node): Node[] {
  const declared = (node: Node | undefined): Node[] => {
    const parts = node && program.dialect.parts(node);
    if (parts) return parts.flatMap((part) => declared(part.node));
    return node ? [node] : [];
  };
  const declarators = declaration.children.filter(({ kind }) => kind === "variable_declarator");
  return [declaration, ...declarators].flatMap((one) => declared(one.field("name")));
}

function exportsBy(program: Program, statement: Node): Export[] {
  const module = statement.field("source")?.text.slice(1, -1);
  const clause = statement.child("export_clause");
  if (clause)
    return clause.children.flatMap((specifier): Export[] => {
      const [node, alias] = specifier.children;
      const name = keyOf(alias ?? node);
      if (!node || !name) return [];
      return [module === undefined ? { name, node } : { name, module, path: [keyOf(node) ?? ""] }];
    });
  if (module !== undefined) {
    const name = statement.child("namespace_export")?.children[0]?.text ?? ANY_NAME;
    return [{ name, module, path: [] }];
  }
  const declaration = statement.field("declaration");
  const keyword = statement.tokens.find(({ kind }) => kind === "default" || kind === "=")?.kind;
  const value = declaration?.field("name") ?? statement.children.at(-1);
  if (keyword && value) return [{ name: keyword === "=" ? WHOLE : DEFAULT, node: value }];
  const names = declaration ? namesDeclaredBy(program, declaration) : [];
  return names.map((node) => ({ name: node.text, node }));
}

function commonJsExports({ root }: Program): Export[] {
  const assignments = root.findAll({
    kind: "assignment_expression",
    has: { field: "left", regex: "^(module\\.)?exports\\b" },
  });
  return assignments.flatMap((node): Export[] => {
    const { target, value } = assignment(node) ?? {};
    const match = COMMON_JS.exec(target?.text ?? "");
    return match && value ? [{ name: match[1] ?? match[2] ?? WHOLE, node: value }] : [];
  });
}

export function exportsOf(program: Program): Export[] {
  const statements = program.root.children.filter(({ kind }) => kind === "export_statement");
  return [
    ...statements.flatMap((statement) => exportsBy(program, statement)),
    ...(program.root.text.includes("exports") ? commonJsExports(program) : []),
  ];
}
