import type { Program } from "../flow/index.ts";
import type { Family } from "../syntax/script.ts";
import type { Idioms } from "./contract/idioms.ts";
import { goIdioms } from "./go/idioms.ts";
import { javaIdioms } from "./java/idioms.ts";
import { javascriptIdioms } from "./javascript/idioms.ts";
import { pythonIdioms } from "./python/idioms.ts";

/**
 * These are no part of a Language, because checks ask for them in the middle of a walk over a tree
 * and cannot wait there. Like the flow analysis, they are loaded by the gates that parse.
 */
export const IDIOMS: Record<Family, Idioms> = {
  js: javascriptIdioms,
  py: pythonIdioms,
  go: goIdioms,
  java: javaIdioms,
};

export const idiomsOf = ({ dialect }: Program): Idioms => IDIOMS[dialect.family];
