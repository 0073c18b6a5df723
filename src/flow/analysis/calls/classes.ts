import { cached, groupBy } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Member } from "../../ir/dialect.ts";
import { lastKey } from "../../ir/name-table.ts";
import type { Program } from "../../ir/program.ts";
import type { Analysis, ClassRef, Shape, Target } from "../contract.ts";
import { summaryOf, valuesOf } from "../summary/summary.ts";
import { programOf } from "../summary/value.ts";

const MOST_ANCESTORS = 12;

const classesAmong = (shapes: Shape[]): ClassRef[] =>
  shapes
    .filter(({ value, path }) => value.is === "class" && path.length === 0)
    .map(({ value }) => ({ program: programOf(value), node: value.node }));

function classesAt(analysis: Analysis, program: Program, name: Node): ClassRef[] {
  if (program.dialect.typing) return [analysis.types.classAt(program, name) ?? []].flat();
  return classesAmong(
    valuesOf(program, name).flatMap(({ value }) => analysis.shapesOf(value, undefined)),
  );
}

/** A class and those of its ancestors that the project holds, the nearest first. */
export function lineageOf(analysis: Analysis, own: ClassRef): ClassRef[] {
  const lineage = [own];
  for (const { program, node } of lineage) {
    const { bases } = program.dialect.heritage(node);
    for (const found of bases.flatMap((base) => classesAt(analysis, program, base)))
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

/** Of several, the one that takes this many arguments. */
export function constructorOf(lineage: ClassRef[], count: number): Target | undefined {
  const { constructorName = "", typing } = lineage[0]?.program.dialect ?? {};
  const owner = declarerOf(typing ? lineage.slice(0, 1) : lineage, constructorName);
  const all = (owner && membersOf(owner).get(constructorName)) ?? [];
  const fn = all.findLast(({ write }) => typing?.takes(write.at, count) ?? true)?.write.at;
  return owner && fn && { program: owner.program, fn };
}

export function isConstructor({ dialect }: Program, fn: Node): boolean {
  return (
    fn.kind.includes("constructor") || dialect.functionName(fn)?.text === dialect.constructorName
  );
}

/** The class of which a function is a method. */
export function classOfMethod(program: Program, fn: Node): ClassRef | undefined {
  const { kinds } = program.dialect;
  if (kinds.class.has(fn.kind)) return { program, node: fn };
  const node = fn.closest(kinds.class);
  const isOwn = node && program.ownerOf(node) === program.ownerOf(fn);
  return isOwn ? { program, node } : undefined;
}

/** For `Store = Annotated[Disk, …]`, here or in an imported file: the name `Disk`. */
function aliasedBy(analysis: Analysis, program: Program, name: Node): ClassRef | undefined {
  const own = program.bindings.topLevel(name.text)?.writes[0]?.from;
  const [taken] = own?.is === "import" ? own.path : [];
  const home =
    own?.is === "import" && taken ? analysis.project.imported(program, own.module) : program;
  const from = home?.bindings.topLevel(taken ?? name.text)?.writes[0]?.from;
  const node = from?.is === "value" ? home?.dialect.typeName(from.node) : undefined;
  return home && node && { program: home, node };
}

/** The classes of the project that a type's annotation names, itself or through one alias. */
export function classesOfType(analysis: Analysis, program: Program, name: Node): ClassRef[] {
  const classes = classesNamed(analysis, program, name);
  const isOpen = classes.length === 0 && program.dialect.submodule;
  const aliased = isOpen ? aliasedBy(analysis, program, name) : undefined;
  return aliased ? classesNamed(analysis, aliased.program, aliased.node) : classes;
}

function classesNamed(analysis: Analysis, program: Program, name: Node): ClassRef[] {
  const binding = program.dialect.typing ? undefined : program.bindings.topLevel(name.text);
  if (binding?.writes[0]?.timing !== "entry") return classesAt(analysis, program, name);
  const value = summaryOf(program, program.ownerOf(name)).variables.initialOf(binding);
  return classesAmong(analysis.shapesOf(value, undefined));
}
