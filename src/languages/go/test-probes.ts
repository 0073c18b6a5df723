import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { comparesStage } from "../test-probes.ts";

function isProbe(program: Program, node: Node): boolean {
  const call = program.call(node);
  if (!call) return comparesStage(program, node);
  const name = program.nameOf(call.callee).replace("#", ".");
  const last = String(program.literal(call.args.at(-1)?.value));
  if (name === "testing.Testing") return true;
  if (name === "flag.Lookup") return last.startsWith("test.");
  return name.startsWith("strings.") && /^(?:\.test$|-test\.)/.test(last);
}

export const probesIn = (program: Program): Node[] =>
  program.root
    .findAll({
      any: [{ kind: "call_expression" }, { kind: "binary_expression" }],
      regex: "(?i)test",
    })
    .filter((node) => isProbe(program, node));
