import { lineageOf, membersOf, nameOfClass } from "../calls/classes.ts";
import type { Analysis, ClassRef, Target } from "../contract.ts";
import { declaredInClass, functionsNamed, typingOf } from "./declarations.ts";

/** A method with more implementations than this is taken for a library's. */
const MOST_FILES = 12;
/** Having so many of an interface's methods is taken as having them all. */
const ENOUGH_METHODS = 3;

export function ownerOfMethod({ types }: Analysis, { program, fn }: Target): ClassRef | undefined {
  const receiver = typingOf(program).receiverType?.(fn);
  const node = fn.closest(program.dialect.kinds.class);
  return receiver ? types.classAt(program, receiver) : node && { program, node };
}

function fits(analysis: Analysis, own: ClassRef, wanted: ClassRef): boolean {
  if (!typingOf(own.program).fitsByMethods)
    return lineageOf(analysis, own).some(({ node }) => node === wanted.node);
  const methods = [...membersOf(wanted).keys()].slice(0, ENOUGH_METHODS);
  return methods.every((name) => declaredInClass(analysis, own, name).length > 0);
}

/** The methods of the project that give an abstract one its code. */
export function implementersOf(analysis: Analysis, abstract: Target): Target[] {
  const { program: home, fn: declared } = abstract;
  const owner = ownerOfMethod(analysis, abstract);
  const name = declared.field("name")?.text;
  if (!owner || !name) return [];
  const sign = typingOf(home).implementerSign(nameOfClass(owner), name);
  const search = { ...sign, types: [], isAnywhere: true, most: MOST_FILES };
  analysis.visited.addSought(sign.word);
  return [home, ...analysis.project.mentioning(home, search).programs]
    .flatMap((program) => functionsNamed(program, name).map((fn) => ({ program, fn })))
    .filter((target) => {
      const own = target.fn.field("body") && ownerOfMethod(analysis, target);
      return own && fits(analysis, own, owner);
    });
}
