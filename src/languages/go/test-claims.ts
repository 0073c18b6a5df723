import type { Program } from "../../flow/index.ts";
import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import { type Claim, STRENGTH } from "../contract/tests.ts";
import { claimOfHelper, oncePerBody, strengthOf } from "../test-reading.ts";
import {
  argumentsAt,
  calleeName,
  callsIn,
  isError,
  isHandle,
  isOfTest,
  isOwn,
  isSuite,
  receiverAt,
  sourceOfError,
} from "./test-calls.ts";

const FAILS = /^(?:Errorf?|Fatalf?|Fail|FailNow)$/;
const EXACT = regex`
  ^(?:Equal|EqualValues|EqualExportedValues|Exactly|EqualError|JSONEq|YAMLEq|ElementsMatch|Same
  |Len|Nil|Empty|Zero|InDelta\w*|InEpsilon\w*|DeepEqual|PanicsWith\w+)$
`;
const VAGUE = /^(?:Not(?:Nil|Empty|Zero|Equal\w*|Same|Panics)|Error|IsType|Implements)$/;
const PARTIAL = regex`
  ^(?:(?:Not)?(?:Contains|Subset|Regexp|ErrorIs|ErrorAs)|ErrorContains|Greater\w*|Less\w*
  |Positive|Negative|Panics|Eventually\w*|Never|Within\w+|(?:No)?(?:File|Dir)Exists|Condition
  |Fail|FailNow|Is(?:Non)?(?:In|De)creasing|HTTP\w+)$
`;
const EXPECTED_FIRST = /^(?:(?:Not)?(?:Equal(?!Error)|Same|Regexp)|Exactly|\w+Eq$|In[DE]|IsType)/;
const TAKES_ONE = /^(?:(?:Not)?(?:Nil|Empty|Zero|Panics)|Error|Positive|Negative|\w+Exists)$/;
const NAMED_AS_CHECK =
  /^(?:assert|expect|check|verify|require|ensure|want|compare|validate|test|(?:must)?equal|should)|(?:Equals?|Matches|Contains)$/i;
const OPPOSITE: Record<string, string> = { "==": "!=", "!=": "==", and: "or", or: "and" };

const noError = (program: Program, node: Node, error: Node): Claim => ({
  node,
  actual: error,
  strength: STRENGTH.partial,
  checksErrorOf: sourceOfError(program, error),
});

function claimOfComparison(program: Program, node: Node, operator: string, sides: Node[]): Claim {
  const [actual, expected] = sides as [Node, Node];
  if (operator === "!=") return { node, actual, strength: STRENGTH.vague };
  if (operator !== "==") return { node, actual, expected, strength: STRENGTH.partial };
  if (expected.kind === "nil" && isError(actual)) return noError(program, node, actual);
  const value = program.resolve(actual);
  const isDiff = value.kind === "call_expression" && calleeName(value) === "Diff";
  const [wanted, got] = isDiff ? argumentsAt(value) : [expected, actual];
  return { node, actual: got, expected: wanted, strength: STRENGTH.exact };
}

/** What is claimed by a test that passes only when this condition is `holds`. */
function claimsOfCondition(program: Program, node: Node, test: Node, holds: boolean): Claim[] {
  const expr = program.expr(test);
  if (expr.is === "literal")
    return [{ node, strength: STRENGTH.partial, isTrivial: expr.value === holds }];
  if (expr.is === "call") {
    const [actual = test, expected] = expr.args.map(({ value }) => value);
    const isExact = holds && /Equal/.test(expr.callee.text);
    const sides = expected ? { actual, expected } : { actual: test };
    return [{ node, ...sides, strength: isExact ? STRENGTH.exact : STRENGTH.partial }];
  }
  // A field that is true or false has no more to tell.
  if (expr.is === "member") return [{ node, actual: test, strength: STRENGTH.exact }];
  const [first, second] = expr.is === "operation" ? expr.operands : [];
  if (expr.is !== "operation" || !first)
    return [{ node, actual: test, strength: STRENGTH.partial }];
  if (!second) return claimsOfCondition(program, node, first, !holds);
  const operator = holds ? expr.operator : (OPPOSITE[expr.operator] ?? expr.operator);
  if (operator !== "and" && operator !== "or")
    return [claimOfComparison(program, node, operator, [first, second])];
  const parts = [first, second].flatMap((side) => claimsOfCondition(program, node, side, holds));
  if (operator === "and") return parts;
  const isTrivial = parts.some((part) => part.isTrivial);
  return [{ node, actual: parts[0]?.actual, strength: STRENGTH.partial, isTrivial }];
}

function claimsOfFailure(program: Program, call: Node): Claim[] {
  const block = call.closest(
    new Set(["block", "expression_case", "communication_case", "default_case", "type_case"]),
  );
  const branch = block?.parent?.kind === "if_statement" ? block.parent : undefined;
  const test = branch?.field("condition");
  return branch && test
    ? claimsOfCondition(program, branch, test, branch.field("consequence") !== block)
    : [{ node: call, strength: STRENGTH.partial }];
}

/** `assert.Equal(t, …)`, and the forms that hold the `t` already, as `s.Require().Equal(…)`. */
function valuesOfAssertion(program: Program, call: Node): Node[] | undefined {
  const [receiver, given] = [receiverAt(call), argumentsAt(call)];
  if (!receiver) return undefined;
  if (isHandle(given[0])) return given.slice(1);
  const holdsHandle = /^(?:(?:assert|require)\.New\(|\w+\.(?:Require|Assert)\(\)$)/;
  return isSuite(receiver) || holdsHandle.test(program.resolve(receiver).text) ? given : undefined;
}

function claimsOfAssertion(program: Program, node: Node): Claim[] | undefined {
  const name = calleeName(node).replace(/f$/, "");
  const [first, second] = valuesOfAssertion(program, node) ?? [];
  if (!first) return undefined;
  if (name === "True" || name === "False")
    return claimsOfCondition(program, node, first, name === "True");
  if (/^(?:NoError|NilError)$/.test(name) || (name === "Nil" && isError(first)))
    return [noError(program, node, first)];
  if (name.startsWith("Fail")) return claimsOfFailure(program, node);
  const [isVague, isPartial] = [VAGUE.test(name), PARTIAL.test(name)];
  if (!isVague && !isPartial && !EXACT.test(name)) return undefined;
  const [actual, expected] = EXPECTED_FIRST.test(name) ? [second, first] : [first, second];
  const strength = strengthOf({ isVague, isPartial });
  return [{ node, actual, expected: TAKES_ONE.test(name) ? undefined : expected, strength }];
}

function claimsAt(program: Program, call: Node): Claim[] {
  const name = calleeName(call);
  if (isHandle(receiverAt(call))) return FAILS.test(name) ? claimsOfFailure(program, call) : [];
  const known = claimsOfAssertion(program, call);
  if (known) return known;
  const isCheck =
    NAMED_AS_CHECK.test(name) &&
    call.parent?.kind === "expression_statement" &&
    (argumentsAt(call).some(isHandle) || isOfTest(call) || /^(?:assert|expect)/i.test(name));
  return isCheck ? [claimOfHelper(program, call, name)] : [];
}

function findClaims(program: Program, body: Node): Claim[] {
  const calls = callsIn(body).filter((call) => isOwn(call, body));
  const claims = calls.flatMap((call) => claimsAt(program, call));
  // One `if` may report its failure in several calls.
  const distinct = claims.filter(
    (claim, at) =>
      claims.findIndex(({ node, actual }) => node === claim.node && actual === claim.actual) === at,
  );
  if (distinct.length > 0) return distinct;
  // Code that is given the `t` can fail the test, and so can a function that `t.Run` is given.
  const delegates = (call: Node): boolean =>
    isOfTest(call)
      ? calleeName(call) === "Run" && argumentsAt(call)[1]?.kind !== "func_literal"
      : argumentsAt(call).some(isHandle) && !program.functionAt(call.field("function"));
  return calls
    .filter(delegates)
    .slice(0, 1)
    .map((node) => ({ node, strength: STRENGTH.vague }));
}

export const claimsIn = oncePerBody(findClaims);
