import type { Program } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";

const ENVIRONMENT = /(?:^|\.)(?:env|environ|loadEnv\(\)|parsed)$|^\$env\/\w+\/\w+$/;
const GETTER = regex`
  ^(?:os\.getenv|os\.environ\.(?:get|setdefault|pop)|Deno\.env\.get|Netlify\.env\.get
  |decouple\.config|environ\.Env\(\)(?:\.str)?|starlette\.config\.Config\(\)|\?\.env(?:\.str)?
  |os\.(?:Getenv|LookupEnv)|System\.getenv(?:\(\)\.get(?:OrDefault)?)?
  |@nestjs\/config\.ConfigService\(\)\.get)$
`;

export function isEnvironment(program: Program, node: Node): boolean {
  return ENVIRONMENT.test(program.nameOf(node));
}

/**
 * The name of the environment variable that an expression reads on the spot, or through
 * destructuring or an import.
 */
export function variableReadBy(program: Program, node: Node): string | undefined {
  const expr = program.expr(node);
  if (expr.is === "member")
    return isEnvironment(program, expr.object)
      ? String(program.literal(expr.index) ?? expr.key)
      : undefined;
  if (expr.is === "call") {
    const name = GETTER.test(program.nameOf(expr.callee))
      ? program.literal(expr.args[0]?.value)
      : undefined;
    return typeof name === "string" ? name : undefined;
  }
  const from = expr.is === "name" ? program.definitions(node)[0]?.from : undefined;
  if (from?.is === "import") return ENVIRONMENT.test(from.module) ? from.path[0] : undefined;
  return from?.is === "value" && from.path.length === 1 && isEnvironment(program, from.node)
    ? from.path[0]
    : undefined;
}
