import type { Program } from "../../flow/index.ts";
import { extensionOf } from "../../model/paths.ts";
import type { ReviewIdioms } from "../contract/idioms.ts";
import { MARKUP } from "./syntaxes.ts";

const isMarkup = ({ path }: Program): boolean => MARKUP.has(extensionOf(path));

const isModule = ({ root, text }: Program): boolean =>
  root.children.some(({ kind }) => /^(?:im|ex)port_statement$/.test(kind)) ||
  /\brequire\(|\bmodule\.exports\b/.test(text);

/** These are errors in a file that, with its last import, stops being a module. */
const mustStayModule = ({ root, text }: Program): boolean =>
  !root.children.some(({ kind }) => kind === "export_statement") &&
  /^(?:declare (?:global|module)\b|(?:\w.*= |for )?await\b)/m.test(text);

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
  inPlaceOfImports: (program) =>
    !isMarkup(program) && mustStayModule(program) ? "export {};" : undefined,
  isPrivateName: () => true,
  sharesTopLevel: (program) => !isModule(program) || isMarkup(program),
};
