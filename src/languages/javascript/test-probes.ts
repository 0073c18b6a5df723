import type { Program } from "../../flow/index.ts";
import { regex } from "../../model/regex.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { comparesStage, importedFlags, isTestStage, readsStage } from "../test-probes.ts";

const RUNNER_VARIABLE = regex`
  (?:^|\.)env\.(?:VITEST(?:_WORKER_ID|_POOL_ID)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|TEST|TESTING)$
`;
const RUNNER_GLOBAL = /^(?:jest|vi|describe)$/;

function isProbe(program: Program, node: Node): boolean {
  const expr = program.expr(node);
  if (expr.is === "member") {
    const isWritten = node.parent && program.dialect.assignment(node.parent)?.target === node;
    return !isWritten && RUNNER_VARIABLE.test(program.nameOf(node));
  }
  if (expr.is === "call") {
    const [method, given] = [program.method(expr), expr.args[0]?.value];
    const list = method?.name === "includes" && program.expr(program.resolve(method.receiver));
    if (!given || !list || list.is !== "list") return false;
    return (
      list.items.some(({ value }) => isTestStage(program, value)) && readsStage(program, given)
    );
  }
  if (expr.is === "operation" && expr.operator === "typeof")
    return expr.operands.some((operand) => RUNNER_GLOBAL.test(program.nameOf(operand)));
  return comparesStage(program, node);
}

const KINDS = [
  "member_expression",
  "subscript_expression",
  "binary_expression",
  "unary_expression",
  "call_expression",
];

export function probesIn(program: Program): Node[] {
  const asking = program.root
    .findAll({ ...anyKind(KINDS), regex: "(?i)test|jest|^typeof" })
    .filter((node) => isProbe(program, node));
  const destructured = program.root
    .findAll({ kind: "identifier", regex: "^(VITEST|JEST_WORKER_ID|NODE_TEST_CONTEXT)" })
    .filter((name) => RUNNER_VARIABLE.test(program.nameOf(name)))
    .filter((name) => !program.bindings.of(name)?.writes.some(({ at }) => at === name));
  return [...asking, ...destructured, ...importedFlags(program)];
}
