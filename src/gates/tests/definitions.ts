import { type Program, programOf } from "../../flow/index.ts";
import { languageFor, syntaxOf } from "../../languages/index.ts";
import type { Span } from "../../model/finding.ts";
import { regex } from "../../model/regex.ts";
import { anyKind, contains, type Node } from "../../syntax/node.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { SourceFile } from "../findings.ts";

export interface Token {
  is: "literal" | "operator" | "keyword" | "call" | "name";
  text: string;
}

/** An outermost named function, or a constant outside any. */
export interface Definition {
  file: string;
  name: string;
  /** With its class, where it has one. */
  fullName: string;
  span: Span;
  /** What it does, without types, logging, messages and layout. */
  tokens: Token[];
  /** For a function, the text that makes it fail when called, and the place that it replaces. */
  trap?: Span & { text: string };
}

const TYPE = /^type(?:_\w+)?$|_type$|^interface_declaration$/;
const LOGGING = /(?:^|\.)_?(?:console|log(?:ger|ging)?|warnings|debug|print)(?:\.\w+)?$/i;
const THROWS = /^(?:throw|raise|assert)_statement$/;
const KEYWORD = /^(?:if|elif|case|catch|except|break|continue|\?)$/;
const OPERATOR = regex`^(?:[-+*\/%<>]=?|\*\*|\/\/|[=!]==?|&&|\|\||\?\?|!|not|and|or)$`;
/** What linters swap for one another. */
const SAME: Record<string, string> = {
  "===": "==",
  "!==": "!=",
  "??": "||",
  elif: "if",
  "?": "if",
};

function tokensOf(program: Program, literals: string[], node: Node): Token[] {
  const inside = (child: Node): Token[] => tokensOf(program, literals, child);
  const { kind, text } = node;
  const isDoc = kind === "expression_statement" && node.children[0]?.kind === "string";
  if (TYPE.test(kind) || isDoc) return [];
  if (THROWS.test(kind)) return kind.startsWith("assert") ? [] : [{ is: "keyword", text: "throw" }];
  const isWhole = !node.children.some((part) => /substitution|interpolation/.test(part.kind));
  if ((literals.includes(kind) || /^(?:regex|true|false)$/.test(kind)) && isWhole)
    return [{ is: "literal", text: text.replace(/["'`\\]|(?<=\d)_/g, "") }];
  const call = /^(?:call|call_expression)$/.test(kind) ? program.call(node) : undefined;
  if (call && LOGGING.test(call.callee.text)) return [];
  if (node.tokens.length > 0) {
    const called = call && /[\w$]+$/.exec(call.callee.text)?.[0];
    return [
      ...node.tokens.flatMap(inside),
      ...(called ? [{ is: "call", text: called } as const] : []),
    ];
  }
  if (kind.endsWith("identifier")) return [{ is: "name", text }];
  const isMarkup = /^(?:jsx|optional)_|_(?:splat|separator)|generator/.test(
    node.parent?.kind ?? "",
  );
  if (isMarkup || kind !== text) return [];
  if (KEYWORD.test(text)) return [{ is: "keyword", text: SAME[text] ?? text }];
  return OPERATOR.test(text) ? [{ is: "operator", text: SAME[text] ?? text }] : [];
}

/** The condition keeps a type checker from taking the rest for dead code. */
const THROW = 'if (Date.now()) throw new Error("notyet");';

function trapIn(body: Node, { text, lines }: SourceFile): Definition["trap"] {
  const { start, end } = body;
  if (body.kind === "statement_block") return { start: start + 1, end: start + 1, text: THROW };
  if (body.kind !== "block") return { start, end, text: `{ ${THROW} return ${body.text}; }` };
  const lead = text.slice(lines.startOf(lines.lineAt(start)), start);
  return { start, end: start, text: `raise RuntimeError()${lead.trim() ? "; " : `\n${lead}`}` };
}

function definitionsIn(program: Program, root: Node, literals: string[], file: SourceFile) {
  const { kinds, functionName } = program.dialect;
  const found: Definition[] = [];
  const add = (node: Node, name: string, code: Node[], trap?: Definition["trap"]): void => {
    if (found.some(({ span }) => contains(span, node))) return;
    const fullName = [node.closest(kinds.class)?.field("name")?.text ?? [], name].flat().join(".");
    const tokens = code.flatMap((part) => tokensOf(program, literals, part));
    found.push({ file: file.path, name, fullName, span: node.span, tokens, trap });
  };
  for (const fn of root.findAll(anyKind(kinds.function))) {
    const [name, body] = [functionName(fn)?.text, fn.field("body")];
    if (name && body && fn.kind !== "lambda")
      add(fn, name, [fn.field("parameters") ?? [], body].flat(), trapIn(body, file));
  }
  const declaration = root.kind === "module" ? "assignment" : "variable_declarator";
  for (const node of root.findAll({ kind: declaration })) {
    const [name, value] = [node.children[0], node.field("value") ?? node.field("right")];
    const isImport = value?.text.startsWith("require(");
    if (name?.kind === "identifier" && value && !isImport && !kinds.function.has(value.kind))
      add(node, name.text, [value]);
  }
  return found;
}

export async function definitionsOf(file: SourceFile): Promise<Definition[]> {
  const { path, text } = file;
  const syntax = syntaxOf(path);
  if (!syntax || !text) return [];
  const { literal } = (await languageFor(syntax).tests()).kinds;
  return withParsed(
    syntax,
    text,
    () => false,
    (parsed) => {
      const program = programOf(path, { syntax, text, toFile: (offset) => offset }, parsed, []);
      return definitionsIn(program, parsed.root, literal, file);
    },
  );
}
