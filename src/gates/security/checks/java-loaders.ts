import type { Condition } from "../rule.ts";

const LIMITS_CLASSES = /ObjectInputFilter|\bresolveClass\(|\bSafeConstructor\b|\.allowTypes\w*\(/;

export const readsAnyClass: Condition = (_, program) => !program.mentions(LIMITS_CLASSES);
