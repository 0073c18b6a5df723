import { meaningsOf } from "../calls/constants.ts";
import { constantOf } from "../summary/fold.ts";
import { bare, programOf, type Region, type Value } from "../summary/value.ts";

const NAMED_AS_ERROR = /(?:^|\.)[eE]rr[A-Z]\w*$/;

function isTestedNotNull(value: Value, way: Region): boolean {
  for (let region: Region | undefined = way; region; region = region.dominator) {
    const { condition } = region;
    const test = condition?.is === "test" ? condition.value : undefined;
    if (condition?.is !== "test" || test?.is !== "operation") continue;
    const [left, right] = test.operands;
    const isWithNull = left?.id === value.id && !!right && constantOf(right) === null;
    if (isWithNull && (test.operator === "!=") === condition.holds) return true;
  }
  return false;
}

/** For a language that returns its errors: whether this value is one, on this way. */
export function isCertainError(named: Value, way: Region): boolean {
  if (!programOf(named).dialect.typing) return false;
  const value = bare(named);
  const isMade =
    value.is === "call" ? meaningsOf(value).includes("makesError") : value.is === "record";
  return isMade || NAMED_AS_ERROR.test(named.node.text) || isTestedNotNull(named, way);
}
