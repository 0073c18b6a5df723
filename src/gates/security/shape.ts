import type { Binding, Program } from "../../flow/index.ts";
import { cached } from "../../model/maps.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { digest } from "../../system/digest.ts";

const knownShapes = (): Map<Node, string> => new Map();

function spelledOut(program: Program, scope: Node): string {
  const numbers = new Map<Binding, number>();
  let code = "";
  let done = 0;
  const { name: nameKinds } = program.dialect.kinds;
  const nodes = [...scope.findAll(anyKind(nameKinds)), ...scope.comments()];
  for (const node of nodes.sort((a, b) => a.start - b.start)) {
    const isName = nameKinds.has(node.kind);
    const binding = isName ? program.bindings.of(node) : undefined;
    if (isName && (!binding || binding.writes[0]?.from.is === "import")) continue;
    code +=
      scope.text.slice(done, node.start - scope.start) +
      (binding ? `#${cached(numbers, binding, () => numbers.size)}` : "");
    done = node.end - scope.start;
  }
  return digest(withoutLayout(code + scope.text.slice(done)));
}

export function shapeOf(program: Program, scope: Node): string {
  return cached(program.shared(knownShapes), scope, () => spelledOut(program, scope));
}

/**
 * The function round a node with its variables numbered, which is the same after they are renamed.
 */
export function shapeAround(program: Program, node: Node): string {
  return shapeOf(program, program.ownerOf(node));
}
