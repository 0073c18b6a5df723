import type { Program } from "../../flow/index.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { comparesStage, importedFlags, isTestStage, readsStage } from "../test-probes.ts";

const RUNNER_VARIABLE = /^(?:PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|TESTING)$/;
const RUNNER = /^(?:pytest|unittest)$/;

/** Whether looking this key up in this collection tells of a test run. */
function tellsOfTests(collection: string, key: string): boolean {
  if (collection === "sys.modules") return RUNNER.test(key);
  if (collection.startsWith("sys.argv")) return RUNNER.test(key) || key === "test";
  return /^os\.(?:environ|getenv)$|\.config$/.test(collection) && RUNNER_VARIABLE.test(key);
}

function isProbe(program: Program, node: Node): boolean {
  const expr = program.expr(node);
  if (expr.is === "member") {
    if (node.parent && program.dialect.assignment(node.parent)?.target === node) return false;
    const isSetting = /(?:settings\.TESTING|app\.testing)$/.test(node.text);
    return isSetting || tellsOfTests(program.nameOf(expr.object), expr.key);
  }
  if (expr.is === "call") {
    const collection = program.nameOf(expr.callee).replace(/\.get$/, "");
    return tellsOfTests(collection, String(program.literal(expr.args[0]?.value)));
  }
  const isMembership = expr.is === "operation" && /^(?:not )?in$/.test(expr.operator);
  const [item, whole] = isMembership ? expr.operands : [];
  if (!item || !whole) return comparesStage(program, node);
  const list = program.expr(whole);
  if (list.is === "list")
    return list.items.some(({ value }) => isTestStage(program, value)) && readsStage(program, item);
  const collection = program.nameOf(whole).replace(/\.keys\(\)$/, "");
  return tellsOfTests(collection, String(program.literal(item)));
}

const KINDS = ["attribute", "subscript", "call", "comparison_operator"];

export function probesIn(program: Program): Node[] {
  const asking = program.root
    .findAll({ ...anyKind(KINDS), regex: "(?i)test" })
    .filter((node) => isProbe(program, node));
  return [...asking, ...importedFlags(program)];
}
