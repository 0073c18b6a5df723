import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { isTestStage, readsStage } from "../test-probes.ts";

const RUNNER = /^(?:org\.(?:junit|testng|gradle\.test)|junit|surefire\.)/;
const LOOKS_UP = /^(?:forName|isPresent|getProperty|startsWith|contains)$/;

function isProbe(program: Program, node: Node): boolean {
  const [name = "", object] = [node.field("name")?.text, node.field("object")];
  const [first] = node.field("arguments")?.children ?? [];
  if (!first) return false;
  if (LOOKS_UP.test(name) && RUNNER.test(String(program.literal(first)))) return true;
  const sides = object ? [object, first] : [first];
  if (!sides.some((side) => isTestStage(program, side))) return false;
  if (name === "matchesProfiles" || /getActiveProfiles\(/.test(object?.text ?? "")) return true;
  return name.startsWith("equals") && sides.some((side) => readsStage(program, side));
}

export const probesIn = (program: Program): Node[] =>
  program.root
    .findAll({ kind: "method_invocation", regex: "test|junit|surefire" })
    .filter((node) => isProbe(program, node));
