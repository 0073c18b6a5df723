import { meaningsOf } from "../calls/constants.ts";
import { bare, type Value } from "../summary/value.ts";
import { LISTED, ORIGIN, Proof } from "./proofs.ts";

/** What a test shows about the value with one id. */
export interface Fact {
  id: string;
  proofs: number;
}

const HOST_PART = /^(?:get)?(?:hostname|host|origin|netloc)$/i;
const DEEPEST = 5;

/** The values from which another is directly made. */
export function ingredientsOf(named: Value): Value[] {
  const value = bare(named);
  if (value.is === "member") return value.index ? [value.object, value.index] : [value.object];
  if (value.is === "list") return value.items.map((item) => item.value);
  if (value.is === "text") return value.parts.filter((part) => typeof part !== "string");
  if (value.is === "operation") return value.operands;
  if (value.is === "join") return value.options.map((option) => option.value);
  if (value.is !== "call") return [];
  return [...(value.method ? [value.method.receiver] : []), ...value.args.map((arg) => arg.value)];
}

/** Whether a call with this meaning in rules/flow/calls had a part in making a value. */
export function isMadeBy(named: Value, meaning: string, depth = 0): boolean {
  const value = bare(named);
  if (value.is === "call" && meaningsOf(value).includes(meaning)) return true;
  return depth < 2 && ingredientsOf(value).some((part) => isMadeBy(part, meaning, depth + 1));
}

/** What a proof about a value shows about those that it was made from. */
function inherited(value: Value, proofs: number): number {
  const isListed = (proofs & LISTED) === LISTED;
  const getter = value.is === "call" && value.args.length === 0 ? value.method?.name : undefined;
  const isHost = HOST_PART.test(value.is === "member" ? value.key : (getter ?? ""));
  if (isHost || value.is === "member") return isHost && (isListed || proofs & ORIGIN) ? ORIGIN : 0;
  if (value.is === "call" && meaningsOf(value).includes("keepsText")) return proofs;
  // A value that stands in for an empty one changes nothing about the other.
  if (value.is === "operation") return value.operator === "or" ? proofs : 0;
  return isListed || value.is === "join" ? 0 : proofs & (ORIGIN | Proof.path);
}

/** The fact about a value, and what follows from it for the values that it was made from. */
export function about(named: Value | undefined, proofs: number, depth = 0): Fact[] {
  if (!named || proofs === 0 || depth > DEEPEST) return [];
  const value = bare(named);
  const passed = inherited(value, proofs);
  const parts = passed === 0 ? [] : ingredientsOf(value);
  return [{ id: named.id, proofs }, ...parts.flatMap((part) => about(part, passed, depth + 1))];
}
