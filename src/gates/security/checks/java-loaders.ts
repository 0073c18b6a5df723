import type { Condition } from "../rule.ts";

const LIMITS_CLASSES = /ObjectInputFilter|\bresolveClass\(|\bSafeConstructor\b|\.allowTypes\w*\(/;

export const readsAnyClass: Condition = (_, program) => !program.mentions(LIMITS_CLASSES);

/** A program that lists its own classes reads their names from its jar. */
export const scansNoArchive: Condition = (_, program) => !program.mentions(/\bJar(?:Entry|File)\b/);
