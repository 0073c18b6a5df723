import type { Program } from "../../../flow/index.ts";
import type { Declared, Framework } from "../../../languages/contract/tests.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";

const RESULT_KEY = /^(?:expect|want|out|result)/i;

/** By custom a row ends in what is expected. Where cells have names, that one is put last. */
function cellsOf(program: Program, row: Node): Node[] {
  const expr = program.expr(row);
  if (expr.is === "list") return expr.items.map(({ value }) => value);
  if (expr.is !== "record") return [];
  const rank = (key = ""): number => Number(RESULT_KEY.test(key));
  return expr.entries.toSorted((a, b) => rank(a.key) - rank(b.key)).map(({ value }) => value);
}

/** A test with the loop that repeats it, if one does. */
export function withItsLoop(program: Program, { node, isTable }: Declared): Node {
  if (!isTable) return node;
  const { kinds } = program.dialect;
  const holder = node.closest(kinds.function)?.parent?.parent;
  const call = program.call(holder);
  const repeats = call && /^(?:forEach|map)$/.test(program.method(call)?.name ?? "");
  return node.closest(kinds.loop) ?? (repeats && holder ? holder : node);
}

/** The cells of each row in the table of a test. */
export function tableOf(program: Program, framework: Framework, test: Declared): Node[][] {
  if (!test.isTable) return [];
  if (test.rows)
    return test.rows
      .map((row) => (typeof row === "string" ? [] : cellsOf(program, row)))
      .filter((cells) => cells.length > 1);
  const tables = withItsLoop(program, test)
    .findAll(anyKind([framework.kinds.list, "identifier"]))
    .filter(({ end }) => end <= (test.body?.start ?? 0))
    .map((list) => cellsOf(program, program.resolve(list)).map((row) => cellsOf(program, row)));
  return tables.find((rows) => rows.length > 0 && rows.every((cells) => cells.length > 1)) ?? [];
}
