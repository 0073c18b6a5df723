import { EACH, KEYS } from "../../ir/dialect.ts";
import { DANGERS, type Danger } from "../../ir/knowledge.ts";
import { Passed, type Step } from "../contract.ts";
import { idOfPart } from "../summary/heap.ts";
import type { Region } from "../summary/value.ts";

const HALVES = ["slash", "noDoubleSlash", "noDots", "relative"] as const;

/** What is known of a value, as bits: the dangers that it is safe for, and steps towards that. */
export const Proof = Object.fromEntries(
  [...DANGERS, ...HALVES].map((name, at) => [name, 1 << at]),
) as Record<Danger | (typeof HALVES)[number], number>;

export const ALL = 2 ** (DANGERS.length + HALVES.length) - 1;
/** It equals something that the program chose, though not a constant. */
export const LISTED = ALL & ~Proof.html & ~Proof.code;
export const ORIGIN = Proof.host | Proof.redirect;

const has = (proofs: number, wanted: number): boolean => (proofs & wanted) === wanted;

export function suffices(proofs: number, { lens, passed }: Pick<Step, "lens" | "passed">): boolean {
  const { danger } = lens;
  if (has(proofs, Proof[danger])) return true;
  if (danger === "redirect") return has(proofs, Proof.slash | Proof.noDoubleSlash);
  const staysRelative = passed & Passed.prefix || has(proofs, Proof.relative);
  return danger === "path" && has(proofs, Proof.noDots) && !!staysRelative;
}

/** The ids of a value and of each part of it on the way to what is wanted. */
function idsOf({ value, path, version }: Step): string[] {
  const ids = [value.id];
  if (value.is === "named" || value.is === "shared") return ids;
  for (const [at, written] of path.entries()) {
    const key = written === KEYS ? EACH : written.replace(/^get\((.+)\)$/, "$1");
    const own = at === 0 && typeof version === "object" ? version : undefined;
    ids.push(idOfPart(ids.at(-1) as string, own, key));
  }
  return ids;
}

/** Whether the checks on every way into a region make what a step looks at safe. */
export function isProven(step: Step, region: Region): boolean {
  const proofs = idsOf(step).reduce((all, id) => all | step.analysis.proofsAt(region, id), 0);
  return proofs !== 0 && suffices(proofs, step);
}
