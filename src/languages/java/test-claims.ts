import type { Program } from "../../flow/index.ts";
import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import { type Claim, STRENGTH } from "../contract/tests.ts";
import { claimOfCondition, claimOfHelper, oncePerBody, strengthOf } from "../test-reading.ts";

const COMPARES = /^assert(?:(?:Array|Iterable|Not)?Equals|(?:Not)?Same|LinesMatch)$/;
const VAGUE = regex`
  ^(?:(?:assert|is)Not(?:Null|Equals|EqualTo|Same|SameAs|Empty|Blank|Zero)|(?:assert|is)InstanceOf
  |assertDoesNotThrow|doesNotThrowAnyException|isPresent|exists|attributeExists|notNullValue|not
  |anything|any|instanceOf|isA)$
`;
const PARTIAL = regex`
  ^(?:assertFalse|isTrue|isFalse|contains(?!Exactly|Only)\w*|doesNot\w+|(?:starts|ends)With\w*|match\w+
  |\w*(?:[gG]reater|[lL]ess)Than\w*|is(?:Between|After\w*|Before\w*|Positive|Negative|In|\dxx\w+)
  |hasItems?|has(?:Key|Entry)|\w+(?:Containing|StartingWith|EndingWith)|(?:any|all|none)(?:Match|Satisfy)|anyOf)$
`;
/** Links of a chain that describe or steer it, and check nothing. */
const STEERS = regex`
  ^(?:as|as[A-Z]\w+|describedAs|with(?:Fail|Thread|Repr)\w+|overriding\w+|using\w+|ignoring\w+
  |(?:flatE|e)xtracting\w*|filteredOn\w*|first|last|element|get|map|size|cause|rootCause)$
`;
const NAMED_AS_CHECK = /^(?:assert|expect|check|verify|should|ensure|validate)(?:[A-Z_]|$)/;

export const argumentsAt = (call: Node): Node[] => call.field("arguments")?.children ?? [];
export const nameAt = (call: Node): string => call.field("name")?.text.replace(/.*\./, "") ?? "";

const strengthByName = (name: string): number =>
  strengthOf({ isVague: VAGUE.test(name), isPartial: PARTIAL.test(name) });

/** The calls that are chained to this one. */
function linksAfter(call: Node): Node[] {
  const next = call.parent;
  return next?.kind === "method_invocation" && next.field("object") === call
    ? [next, ...linksAfter(next)]
    : [];
}

/** A Hamcrest matcher is as strong as what `is` and its like wrap. */
function matched(matcher: Node): Pick<Claim, "expected" | "strength"> {
  const name = matcher.kind === "method_invocation" ? nameAt(matcher) : "";
  if (!name) return { expected: matcher, strength: STRENGTH.exact };
  const last = argumentsAt(matcher).at(-1);
  const wraps = /^(?:is|value|string|attribute|hasProperty)$/.test(name);
  return wraps && last ? matched(last) : { expected: last, strength: strengthByName(name) };
}

function claimsOfTruth(program: Program, node: Node, test: Node): Claim[] {
  const expr = program.expr(test);
  if (expr.is === "operation" && expr.operator === "and")
    return expr.operands.flatMap((side) => claimsOfTruth(program, node, side));
  if (test.kind === "method_invocation" && nameAt(test) === "equals") {
    const [expected, actual = test.field("object")] = argumentsAt(test);
    return [{ node, actual, expected, strength: STRENGTH.exact }];
  }
  const isPlain = expr.is !== "operation" || expr.operands.length === 1;
  return [
    isPlain
      ? { node, actual: test, strength: STRENGTH.partial }
      : claimOfCondition(program, node, test),
  ];
}

function claimsOfThat(call: Node): Claim[] {
  const given = argumentsAt(call);
  const links = linksAfter(call);
  const matcher = given.at(-1);
  if (links.length === 0 && given.length > 1 && matcher)
    return [{ node: call, actual: given.at(-2), ...matched(matcher) }];
  const checks = links.filter((link) => !STEERS.test(nameAt(link)));
  // These two fail by themselves when nothing is thrown.
  const throws = /ThrownBy|Exception/.test(nameAt(call));
  if (checks.length === 0) {
    const isTrivial = !throws && (links.at(-1) ?? call).parent?.kind === "expression_statement";
    return [{ node: call, strength: STRENGTH.vague, isTrivial }];
  }
  return checks.map((node) => ({
    node,
    actual: throws ? undefined : given[0],
    expected: argumentsAt(node)[0],
    strength:
      throws && nameAt(node) === "isInstanceOf"
        ? strengthOfThrow(node)
        : strengthByName(nameAt(node)),
  }));
}

const strengthOfThrow = ({ text }: Node): number =>
  /\b(?:Exception|Throwable)\.class/.test(text) ? STRENGTH.vague : STRENGTH.partial;

function claimOfVerify(call: Node, link: Node): Claim {
  const isTrivial = /^atLeast\(0\)$/.test(argumentsAt(call)[1]?.text ?? "");
  const isPartial = /\b(?:any\w*|atLeast\w*|atMost\w*)\(/.test(link.text);
  const strength = strengthOf({ isVague: false, isPartial });
  return { node: link, actual: link.field("name"), strength, isTrivial };
}

function claimsOfJUnit(program: Program, node: Node, name: string): Claim[] | undefined {
  const given = argumentsAt(node);
  const needs = COMPARES.test(name) ? 2 : 1;
  // JUnit 4 takes its message first, and JUnit 5 and TestNG take theirs last.
  const isOld = program.mentions(/\b(?:org\.junit\.Assert|junit\.framework)\b/);
  const hasMessage = isOld && given.length > needs && /^"/.test(given[0]?.text ?? "");
  const [first, second] = given.slice(Number(hasMessage));
  if (name === "fail") return [{ node, strength: STRENGTH.partial }];
  if (!first) return undefined;
  if (name === "assertTrue") return claimsOfTruth(program, node, first);
  if (/^(?:assert|expect)Throws/.test(name)) return [{ node, strength: strengthOfThrow(first) }];
  if (name === "assertAll") return [];
  const strength = strengthByName(name);
  if (needs === 2 || name === "assertInstanceOf") {
    const isTurned = !!second && program.expr(second).is === "literal";
    const [expected, actual] = isTurned ? [second, first] : [first, second];
    return [{ node, actual, expected, strength }];
  }
  const isKnown = /^assert(?:False|(?:Not)?Null|DoesNotThrow)$/.test(name);
  return isKnown ? [{ node, actual: first, strength }] : undefined;
}

function claimsAt(program: Program, call: Node): Claim[] {
  const [name, object] = [nameAt(call), call.field("object")];
  const [link] = linksAfter(call);
  if (name.startsWith("assertThat")) return claimsOfThat(call);
  if (link && /^(?:verify|should)$/.test(name)) return [claimOfVerify(call, link)];
  if (name.startsWith("andExpect"))
    return argumentsAt(call).map((node) => ({
      node,
      actual: node.field("object"),
      ...matched(node),
    }));
  const known = claimsOfJUnit(program, call, name);
  if (known) return known;
  if (link && name === "expect") return [];
  if (link && name.startsWith("expect"))
    return [{ node: link, strength: strengthByName(nameAt(link)) }];
  // `tokens.verify(…)` is the code under test.
  const isOfTests =
    object?.kind !== "identifier" ||
    /^(?:assert|expect)/.test(name) ||
    /^Mockito$|Test|Assert/.test(object.text);
  return isOfTests && NAMED_AS_CHECK.test(name) ? [claimOfHelper(program, call, name)] : [];
}

/** What a test claims by its annotations: an exception, or that the application starts. */
function claimsOfHead(program: Program, body: Node): Claim[] {
  const method = body.kind === "method_declaration" ? undefined : body.parent;
  const expected =
    method?.child("modifiers")?.findAll({ kind: "element_value_pair", regex: "^expected" }) ?? [];
  const startsApp = body.children.length === 0 && program.mentions(/@SpringBootTest\b/);
  return startsApp
    ? [{ node: body, strength: STRENGTH.vague }]
    : expected.map((node) => ({ node, strength: strengthOfThrow(node) }));
}

function findClaims(program: Program, body: Node): Claim[] {
  const written = body
    .findAll({
      any: [
        { kind: "method_invocation" },
        { kind: "assert_statement" },
        { kind: "throw_statement" },
      ],
    })
    .flatMap((node): Claim[] => {
      if (node.kind === "method_invocation") return claimsAt(program, node);
      if (node.kind === "assert_statement")
        return claimsOfTruth(program, node, node.children[0] as Node);
      return /AssertionError/.test(node.text) ? [{ node, strength: STRENGTH.partial }] : [];
    });
  return [...claimsOfHead(program, body), ...written];
}

export const claimsIn = oncePerBody(findClaims);
