import { cached, groupBy } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Member } from "../../ir/dialect.ts";
import { lastKey } from "../../ir/name-table.ts";
import type { Program } from "../../ir/program.ts";
import type { Analysis, ClassRef, Shape } from "../contract.ts";
import { summaryOf, valuesOf } from "../summary/summary.ts";
import { programOf } from "../summary/value.ts";

const MOST_ANCESTORS = 12;

const classesAmong = (shapes: Shape[]): ClassRef[] =>
  shapes
    .filter(({ value, path }) => value.is === "class" && path.length === 0)
    .map(({ value }) => ({ program: programOf(value), node: value.node }));

/** A class and those of its ancestors that the project holds, the nearest first. */
export function lineageOf(analysis: Analysis, own: ClassRef): ClassRef[] {
  const lineage = [own];
  for (const { program, node } of lineage) {
    const bases = program.dialect.heritage(node).bases.flatMap((base) => valuesOf(program, base));
    for (const found of classesAmong(
      bases.flatMap(({ value }) => analysis.shapesOf(value, undefined)),
    ))
      if (lineage.length < MOST_ANCESTORS && !lineage.some((one) => one.node === found.node))
        lineage.push(found);
  }
  return lineage;
}

export const nameOfClass = ({ node }: ClassRef): string => node.field("name")?.text ?? "";

/** Every type that an instance of the class can be declared as. */
export function typeNamesOf(analysis: Analysis, own: ClassRef): string[] {
  const names = lineageOf(analysis, own).flatMap((one) => {
    const { interfaces } = one.program.dialect.heritage(one.node);
    return [nameOfClass(one), ...interfaces.map(({ text }) => lastKey(text.replace(/<.*/s, "")))];
  });
  return names.filter(Boolean);
}

const knownMembers = (): Map<Node, Map<string, Member[]>> => new Map();

export function membersOf({ program, node }: ClassRef): Map<string, Member[]> {
  return cached(program.shared(knownMembers), node, () =>
    groupBy(program.dialect.members(node), ({ name }) => name),
  );
}

/** The nearest class of a lineage that declares a name. */
export function declarerOf(lineage: ClassRef[], name: string): ClassRef | undefined {
  return lineage.find((one) => membersOf(one).has(name));
}

export function constructorOf(lineage: ClassRef[]): { program: Program; fn: Node } | undefined {
  const name = lineage[0]?.program.dialect.constructorName ?? "";
  const owner = declarerOf(lineage, name);
  const fn = owner && membersOf(owner).get(name)?.at(-1)?.write.at;
  return fn && { program: owner.program, fn };
}

/** The class of which a function is a method. */
export function classOfMethod(program: Program, fn: Node): ClassRef | undefined {
  const { kinds } = program.dialect;
  if (kinds.class.has(fn.kind)) return { program, node: fn };
  const node = fn.closest(kinds.class);
  const isOwn = node && program.ownerOf(node) === program.ownerOf(fn);
  return isOwn ? { program, node } : undefined;
}

/** The classes of the project that a type's annotation names. */
export function classesOfType(analysis: Analysis, program: Program, name: Node): ClassRef[] {
  const binding = program.bindings.topLevel(name.text);
  const values =
    binding?.writes[0]?.timing === "entry"
      ? [summaryOf(program, program.ownerOf(name)).variables.initialOf(binding)]
      : valuesOf(program, name).map(({ value }) => value);
  return classesAmong(values.flatMap((value) => analysis.shapesOf(value, undefined)));
}
