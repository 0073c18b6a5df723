import type { Node } from "libpg-query";
import { regexWith } from "../../../../model/regex.ts";
import type { SourceFile } from "../../../findings.ts";
import { runBlock } from "./blocks.ts";
import type { Catalog, Place } from "./catalog.ts";
import { applyEffect, ENABLES, type Step } from "./effects.ts";
import { upwardPart } from "./migrations.ts";
import { as, type Body, optionOf, wordsOf } from "./nodes.ts";
import { type Statement, statementsOf } from "./parser.ts";
import { evaluate, type Names } from "./values.ts";

const MOST_CALLS = 4;
const COMMENT_OR_STRING = /(--.*|\/\*[\s\S]*?\*\/)|'[^']*'|\$(\w*)\$[\s\S]*?\$\2\$/g;
/** What can open a table. */
const OPENS = regexWith("i")`
  \bcreate\s+(?:unlogged\s+)?table\b|\brow\s+level\b|\b(?:create|alter|drop)\s+policy\b
  |\bgrant\s[^;]*\bto\s[^;]*\b(?:\w*anon\w*|authenticated|public)\b|\bset\s+schema\b
`;
const CLOSES = /\brevoke\s|\bdrop\s+(?:table|schema)\b|\brename\s+to\b/i;

const mayMatter = (sql: string): boolean => OPENS.test(sql) || CLOSES.test(sql);

/** Notes SQL that cannot be followed, unless it has no bearing on who reaches a table. */
function doubt({ catalog, place }: Step, text: string, reason: string, isBuilt = false): void {
  const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
  const mayClose = ENABLES.test(text) || CLOSES.test(text);
  const tables = [...catalog.tables.values()].filter(
    ({ name, security }) =>
      mayClose &&
      security !== "on" &&
      (words.has(name.toLowerCase()) || (isBuilt && ENABLES.test(text))),
  );
  for (const table of tables) table.security = "in-doubt";
  if (tables.length > 0 || OPENS.test(text)) catalog.doubts.push({ place, text, reason, tables });
}

/** A statement of a block stands at its own line, where the block spells it out. */
function placeWithin({ file, span }: Place, sql: string): Place {
  const at = file.text.slice(span.start, span.end).indexOf(sql);
  const start = span.start + at;
  return { file, span: at < 0 ? span : { start, end: start + sql.length } };
}

function runInner(sql: string, outer: Step, names: Names, depth: number): void {
  for (const statement of statementsOf(sql)) {
    const { text } = statement;
    const step = { ...outer, text, place: placeWithin(outer.place, text), isInBlock: true };
    run(statement, step, names, depth);
  }
}

function runBody(definition: string, step: Step, names: Names, depth: number): void {
  const isRead = runBlock(definition, names, {
    catalog: step.catalog,
    run: (sql, inner) => runInner(sql, step, inner, depth + 1),
    cannotRun: (expression) => doubt(step, expression, "is built at run time", true),
  });
  if (!isRead) doubt(step, definition, "cannot be parsed", true);
}

function callsIn(node: Node): Body<"FuncCall">[] {
  const targets = as("SelectStmt", node)?.targetList ?? [];
  return [
    as("CallStmt", node)?.funccall,
    ...targets.map((target) => as("FuncCall", as("ResTarget", target)?.val)),
  ].flatMap((call) => call ?? []);
}

/** A function's body counts only where a migration calls it. */
function runCall(call: Body<"FuncCall">, step: Step, names: Names, depth: number): void {
  const routine = step.catalog.routines.get(wordsOf(call.funcname).at(-1) ?? "");
  if (!routine || !mayMatter(routine.body)) return;
  const given = new Map(
    routine.parameters.map((name, at) => [name, evaluate(call.args?.[at], names)]),
  );
  if (routine.language === "sql") runInner(routine.body, step, given, depth + 1);
  else runBody(routine.definition, step, given, depth);
}

function run({ node, text }: Statement, step: Step, names: Names, depth: number): void {
  if (!node) {
    const isBlock = /^do\b/i.test(text);
    const code = text.replace(COMMENT_OR_STRING, (whole, comment) =>
      isBlock && !comment ? whole : " ",
    );
    doubt(step, code, "cannot be parsed");
  } else if (depth > MOST_CALLS) {
    doubt(step, text, "lies too many calls deep");
  } else if ("DoStmt" in node) {
    const [body = ""] = wordsOf(optionOf(node.DoStmt.args, "as"));
    const isOfNote = mayMatter(body) || /\b(?:perform|call)\b/i.test(body);
    if (isOfNote) runBody(text, step, new Map(), depth);
  } else {
    applyEffect(node, step);
    for (const call of callsIn(node)) runCall(call, step, names, depth);
  }
}

/** Applies one migration. */
export function replay(file: SourceFile, catalog: Catalog): void {
  catalog.searchPath = ["public"];
  for (const statement of statementsOf(upwardPart(file.text))) {
    const { start, end, text } = statement;
    const step = { catalog, place: { file, span: { start, end } }, text, isInBlock: false };
    run(statement, step, new Map(), 0);
  }
}
