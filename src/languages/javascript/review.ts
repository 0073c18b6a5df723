import type { Program } from "../../flow/index.ts";
import { extensionOf } from "../../model/paths.ts";
import type { Leftover, ReviewIdioms } from "../contract/idioms.ts";
import { MARKUP } from "./syntaxes.ts";

const isMarkup = ({ path }: Program): boolean => MARKUP.has(extensionOf(path));

const isModule = ({ root, text }: Program): boolean =>
  root.children.some(({ kind }) => /^(?:im|ex)port_statement$/.test(kind)) ||
  /\brequire\(|\bmodule\.exports\b/.test(text);

/** These are errors in a file that, with its last import, stops being a module. */
const mustStayModule = ({ root, text }: Program): boolean =>
  !root.children.some(({ kind }) => kind === "export_statement") &&
  /^(?:declare (?:global|module)\b|(?:\w.*= |for )?await\b)/m.test(text);

/** Without it, a body would be empty, or a line with no semicolon would run on into the next. */
function placeholderFor({ dialect }: Program, { node, isAlone }: Leftover): string | undefined {
  if (!dialect.kinds.block.has(node.parent?.kind ?? "")) return ";";
  const siblings = node.parent?.children ?? [];
  const before = siblings[siblings.indexOf(node) - 1];
  const after = siblings[siblings.indexOf(node) + 1];
  if (!before || !after || before.text.endsWith(";")) return undefined;
  return !isAlone || /^[([`+\-/<]/.test(after.text) ? ";" : undefined;
}

export const review: ReviewIdioms = {
  kinds: {
    call: "call_expression",
    callees: { call_expression: "function", new_expression: "constructor" },
    dropsOrTests: ["expression_statement", "parenthesized_expression", "unary_expression"],
    record: "object",
    errorHandler: "catch_clause",
    declarations: ["variable_declarator", "function_declaration"],
  },
  givesPromise: (program, callee, fn) => program.resolve(callee) === fn,
  runsUnawaited: true,
  placeholderFor,
  importReplacement: (program, _statement, isLast) =>
    isLast && !isMarkup(program) && mustStayModule(program) ? "export {};" : "",
  isPrivateName: () => true,
  sharesTopLevel: (program) => !isModule(program) || isMarkup(program),
};
