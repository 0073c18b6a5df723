import type { Node } from "../../../syntax/node.ts";
import { ANY_NAME } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import type { Project } from "../contract.ts";

function rootOf(program: Program, reference: Node): Node {
  let root = reference;
  for (let expr = program.expr(root); expr.is === "member"; expr = program.expr(root))
    root = expr.object;
  return root;
}

/** As in `row.get("name")`, where nothing hints that the receiver is an object of the project. */
function isOfCollection(program: Program, reference: Node): boolean {
  const expr = program.expr(reference);
  if (expr.is !== "member" || !program.knowledge.flowsOf(`?.${expr.key}`)) return false;
  const root = program.resolve(rootOf(program, expr.object));
  const own = program.expr(root);
  if (own.is === "call") return !!program.knowledge.flowsOf(program.nameOf(own.callee));
  if (own.is !== "name") return own.is !== "self" && own.is !== "record" && own.is !== "class";
  return program.definitions(root).every(({ from, type, at }) => {
    const isOwnParameter = from.is === "parameter" && program.ownerOf(reference) === from.fn;
    const isItem =
      from.is === "value" && from.path.length > 0 && program.ownerOf(at) !== program.root;
    return !type && (isOwnParameter || isItem);
  });
}

/**
 * Whether its syntax shows that a member is none of the project's, which spares working out the
 * function that it stands in.
 */
export function isOfLibrary(project: Project, program: Program, reference: Node): boolean {
  const root = rootOf(program, reference);
  if (root === reference) return false;
  if (program.expr(root).is !== "name") return isOfCollection(program, reference);
  const binding = program.bindingOf(root);
  const takesAllNames = program.exports().some(({ name }) => name === ANY_NAME);
  if (!binding) return !takesAllNames && !/exports|^module$/.test(root.text);
  const [{ from } = {}, another] = binding.writes;
  if (from?.is === "import" && !another) return !project.owns(program, from.module);
  const hasRole = from?.is === "parameter" && program.roleOf(from) !== undefined;
  return (hasRole && reference.children[0] === root) || isOfCollection(program, reference);
}
