import type { Node } from "../../../syntax/node.ts";
import type { Reading } from "./reading.ts";

const DEEPEST = 24;
const SAME_OBJECT = /^(?:default|prototype)$/;

/** Something that is reached from an import. */
export interface Reference {
  /** The module's parts, then the keys. A call's result stands as `@` with the call's place. */
  parts: string[];
  /** How many of the parts were looked up when the file was loaded. */
  bound: number;
}

export const isResult = (part: string): boolean => part.startsWith("@");

export function extended(base: Reference, keys: readonly string[]): Reference {
  return { ...base, parts: [...base.parts, ...keys.filter((key) => !SAME_OBJECT.test(key))] };
}

export function referenceOf(reading: Reading, node: Node, depth = 0): Reference | undefined {
  if (depth > DEEPEST) return undefined;
  const { program, rigs } = reading;
  const moduleAt = (specifier: string): Reference => ({
    parts: rigs?.moduleParts(specifier, program.path) ?? [],
    bound: 0,
  });
  const within = (whole: Node, keys: readonly string[]): Reference | undefined => {
    const base = referenceOf(reading, whole, depth + 1);
    return base && extended(base, keys);
  };
  const loaded = rigs?.loadedBy(program, node);
  if (loaded !== undefined) return moduleAt(loaded);
  const [write] = program.definitions(node);
  if (write?.from.is === "value") return within(write.from.node, write.from.path);
  if (write?.from.is === "import") {
    const { parts } = extended(moduleAt(write.from.module), write.from.path);
    return { parts, bound: write.at.closest(program.dialect.kinds.function) ? 0 : parts.length };
  }
  const expr = program.expr(node);
  if (expr.is === "member") return within(expr.object, [expr.key]);
  return expr.is === "call" ? within(expr.callee, [`@${expr.callee.end}`]) : undefined;
}

/** What is replaced in a class is replaced in its instances, but not the other way round. */
export function liesIn({ parts }: Reference, target: string[]): boolean {
  const own = target.some(isResult) ? parts : parts.filter((part) => !isResult(part));
  return target.every((part, at) => own[at] === part);
}
