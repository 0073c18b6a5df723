import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Write } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import type { Typing } from "../../ir/typing.ts";
import { lineageOf, membersOf, nameOfClass } from "../calls/classes.ts";
import type { Analysis, ClassRef } from "../contract.ts";

/** A variable, field, function or class, where it is declared. */
export interface Declared {
  program: Program;
  write: Write;
}

export const typingOf = ({ dialect }: Program): Typing => dialect.typing as Typing;

function definedBy(
  { program, write: { from, at } }: Declared,
  kind: "function" | "class",
): boolean {
  return from.is === "value" && from.node === at && program.expr(at).is === kind;
}

export const isFunction = (declared: Declared): boolean => definedBy(declared, "function");
export const isClass = (declared: Declared): boolean => definedBy(declared, "class");

const knownFunctions = (): Map<string, Node[]> => new Map();

/** The functions and methods of a file that have this name. */
export function functionsNamed(program: Program, name: string): Node[] {
  return cached(program.shared(knownFunctions), name, () =>
    program.bindings.words
      .nodesOf(name)
      .filter((word) => word.parent?.field("name") === word)
      .map((word) => word.parent as Node)
      .filter(({ kind }) => program.dialect.kinds.function.has(kind)),
  );
}

function fileThatDeclares(
  { project, visited }: Analysis,
  from: Program,
  module: string,
  name: string,
): Program | undefined {
  const program = project.imported(from, `${module}#${name}`);
  if (program) visited.addName(program, name.replace(/.*\./, ""));
  return program;
}

export function declaredInPackage(
  analysis: Analysis,
  from: Program,
  module: string,
  name: string,
): Declared[] {
  const program = fileThatDeclares(analysis, from, module, name);
  const write = program?.bindings.topLevel(name)?.writes[0];
  return program && write ? [{ program, write }] : [];
}

/** A method that is written outside its type, in any file of the type's package. */
function methodsOutside(analysis: Analysis, owner: ClassRef, name: string): Declared[] {
  const { receiverType } = typingOf(owner.program);
  if (!receiverType) return [];
  const methodsIn = (program: Program | undefined): Declared[] =>
    (program ? functionsNamed(program, name) : [])
      .filter((fn) => receiverType(fn)?.text === nameOfClass(owner))
      .map((at) => ({
        program: program as Program,
        write: { at, from: { is: "value", node: at, path: [] }, into: [], timing: "entry" },
      }));
  const own = methodsIn(owner.program);
  return own.length > 0
    ? own
    : methodsIn(fileThatDeclares(analysis, owner.program, ".", `${nameOfClass(owner)}.${name}`));
}

/** What a class and its ancestors declare under a name, the nearest first. */
export function declaredInClass(analysis: Analysis, own: ClassRef, name: string): Declared[] {
  return lineageOf(analysis, own).flatMap((one) => {
    const { program } = one;
    const members = membersOf(one).get(name);
    analysis.visited.addName(program, name);
    return members?.map(({ write }) => ({ program, write })) ?? methodsOutside(analysis, one, name);
  });
}
