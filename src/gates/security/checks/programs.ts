import { argumentsOf, HOLE, type Program } from "../../../flow/index.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Pick } from "../rule.ts";
import { isRecord } from "./values.ts";

const FROM_FRAMEWORK = /^(?:\$|(?:flask|quart|bottle)\.request\b)/;
const DEEPEST = 6;

/** The program in a command that may be a list. Input among its arguments is no fault. */
function programIn(program: Program, command: Node | undefined, depth = 0): Node[] {
  if (!command || depth > DEEPEST) return [];
  const expr = program.expr(program.resolve(command));
  if (expr.is === "list") {
    const [first] = expr.items;
    if (first?.spread) return programIn(program, first.value, depth + 1);
    return first ? [first.value] : [];
  }
  if (expr.is === "text") {
    const first = expr.parts.find((part) => part !== "");
    return typeof first === "string" ? [] : programIn(program, first, depth + 1);
  }
  const method = expr.is === "call" ? program.method(expr) : undefined;
  if (expr.is === "call" && method?.name === "split") {
    const isShlex = program.nameOf(method.receiver) === "shlex";
    const line = isShlex ? expr.args[0]?.value : method.receiver;
    return line && program.knownText(line).startsWith(HOLE) ? [command] : [];
  }
  return FROM_FRAMEWORK.test(program.nameOf(command)) ? [command] : [];
}

export const listedProgram: Pick = ({ call }, program) => {
  if (!call) return [];
  const first = program.argument(call, 0, "args");
  const command = isRecord(program, first) ? program.option(call, "cmd") : first;
  const executable = program.option(call, "executable");
  return executable ? [executable] : programIn(program, command);
};

/** execa escapes nothing in the templates of a `$` that is made with the `shell` option. */
export const shellTemplates: Pick = ({ call, node }, program) => {
  if (!call || !program.literal(program.option(call, "shell"))) return [];
  const { user } = program.userOf(node);
  const variable = user && program.dialect.assignment(user)?.target;
  const tags = variable ? (program.bindingOf(variable)?.reads ?? []) : [node];
  return tags.flatMap((tag) => {
    const tagged = program.call(tag.parent);
    return tagged?.form === "tag" ? argumentsOf(tagged) : [];
  });
};

/** The first of a command's words, which are given one by one or spread from a list. */
export const firstWord: Pick = ({ call }, program) => {
  const first = call?.args[0];
  if (first?.spread) return programIn(program, first.value);
  return first ? [first.value] : [];
};
