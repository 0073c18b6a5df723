import type { Program } from "../flow/index.ts";
import { anyKind, type Node } from "../syntax/node.ts";

const STAGE_NAME = /(?:^|[._"'])(?:env|environment|mode|stage)["')\]]*$|[a-z]Env$/i;
const OF_THE_PROCESS = /env|config|settings|getProperty/i;
const FLAG_NAME = "^(?i)i[sn]_?test(ing|_?env|_?mode)?$";

export const isTestStage = (program: Program, node: Node): boolean =>
  /^test(?:ing)?$/.test(String(program.literal(node)));

/** Whether an expression gives the name of the stage that the process runs in. */
export function readsStage(program: Program, node: Node): boolean {
  const value = program.resolve(node);
  const expr = program.expr(value);
  if (expr.is === "operation") return expr.operands.some((side) => readsStageAt(program, side));
  return readsStageAt(program, value) || readsStageAt(program, node);
}

function readsStageAt(program: Program, node: Node): boolean {
  const key = program.literal(program.call(node)?.args[0]?.value);
  const name = program.nameOf(node).replace(/\(\)$/, typeof key === "string" ? `.${key}` : "()");
  return !name.startsWith("?") && STAGE_NAME.test(name) && OF_THE_PROCESS.test(name);
}

/** `stage == "test"` and `stage != "test"`, either way round. */
export function comparesStage(program: Program, node: Node): boolean {
  const expr = program.expr(node);
  return (
    expr.is === "operation" &&
    /^[!=]=$/.test(expr.operator) &&
    expr.operands.some((side) => isTestStage(program, side)) &&
    expr.operands.some((side) => readsStage(program, side))
  );
}

/** The reads of an imported flag such as `isTest`. With arguments it asks about something else. */
export function importedFlags(program: Program): Node[] {
  return program.root
    .findAll({ ...anyKind(program.dialect.kinds.name), regex: FLAG_NAME })
    .filter((name) => {
      const call = program.call(name.parent);
      const [write] = program.bindings.of(name)?.writes ?? [];
      const hasArguments = call?.callee === name && call.args.length > 0;
      return write?.from.is === "import" && write.at !== name && !hasArguments;
    });
}
