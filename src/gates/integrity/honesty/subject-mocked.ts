import type { Mock } from "../../../languages/contract/test-rigs.ts";
import type { Claim, Declared } from "../../../languages/contract/tests.ts";
import type { Finding, Span } from "../../../model/finding.ts";
import { regex } from "../../../model/regex.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { findingOf } from "../../findings.ts";
import type { Edit } from "../edits.ts";
import { findIn, type Reading, standsIn } from "./reading.ts";
import { extended, liesIn, referenceOf } from "./references.ts";
import { shownTitle } from "./shown-values.ts";
import { stemOf } from "./tested-source.ts";

const DEEPEST = 12;
const TEST_LIBRARY = regex`
  ^(?:vitest|@jest\/globals|bun:test|(?:node:)?(?:test|assert)(?:\/strict)?|chai|sinon
  |pytest|unittest|mock)$
`;

interface Target {
  mock: Mock;
  parts: string[];
}

interface MockedSubject {
  title: string;
  name: string;
  span: Span;
}

function targetsIn(reading: Reading): Target[] {
  return (reading.rigs?.mocksIn(reading.program) ?? []).flatMap((mock) => {
    const { owner, key } = mock;
    const base = Array.isArray(owner) ? { parts: owner, bound: 0 } : referenceOf(reading, owner);
    return base ? [{ mock, parts: extended(base, key ? [key] : []).parts }] : [];
  });
}

/** The calls whose result a value is, or is a part of. */
function callsBehind(reading: Reading, node: Node, depth = 0): Node[] {
  const { program } = reading;
  if (depth > DEEPEST) return [];
  const [write, another] = program.definitions(node);
  if (write?.from.is === "value" && !another)
    return callsBehind(reading, write.from.node, depth + 1);
  const expr = program.expr(node);
  if (expr.is === "member") return callsBehind(reading, expr.object, depth + 1);
  if (expr.is === "function")
    return program.resultsOf(node).flatMap((result) => callsBehind(reading, result, depth + 1));
  if (expr.is !== "call") return [];
  return [program.dialect.unwrap(node), ...callsBehind(reading, expr.callee, depth + 1)];
}

function mockedSubjectOf(reading: Reading, targets: Target[], test: Declared): MockedSubject[] {
  const { program, framework, rigs } = reading;
  if (!test.body) return [];
  const calleeOf = (call: Node): Node => program.call(call)?.callee ?? call;
  const targetOf = (call: Node): Target | undefined => {
    const called = referenceOf(reading, calleeOf(call));
    return targets.find(
      ({ mock, parts }) =>
        mock.isActiveAt(call, test) &&
        (program.resolve(calleeOf(call)) === mock.node ||
          (called &&
            liesIn(called, parts) &&
            (mock.reachesImportedNames || parts.length > called.bound))),
    );
  };
  const claims = framework.claimsIn(program, test.body);
  const isAboutCalls = ({ node }: Claim): boolean =>
    node
      .findAll(anyKind([...program.dialect.kinds.name, ...framework.kinds.memberName]))
      .some(({ text }) => rigs?.aboutCalls.test(text));
  const asserted = claims
    .filter((claim) => !isAboutCalls(claim))
    .flatMap(({ actual }) => (actual ? callsBehind(reading, actual) : []));
  const call = asserted.find(targetOf);
  const target = call && targetOf(call);
  if (!call || !target) return [];

  const preparing = new Set(callsBehind(reading, call));
  // A test that runs real code may well read a fake collaborator to see what that code did to it.
  const runsRealCode = test.body.findAll({ kind: framework.kinds.call }).some((other) => {
    const module = referenceOf(reading, calleeOf(other))?.parts[0];
    const isOwn = module ? !TEST_LIBRARY.test(module) : !!program.functionAt(calleeOf(other));
    return isOwn && !targetOf(other) && !preparing.has(other) && !contains(call, other);
  });
  const isNamesake = target.parts.some((part) => stemOf(part) === stemOf(program.path));
  if (runsRealCode && !isNamesake) return [];
  const callee = program.expr(calleeOf(call));
  const name = callee.is === "member" ? callee.key : calleeOf(call).text;
  return [{ title: test.title, name, span: reading.spanOf(target.mock.node) }];
}

/** Passes over the tests that stood in `before` as they do now, under the same mocks. */
function mockedSubjectsIn(reading: Reading, before = ""): MockedSubject[] {
  const targets = targetsIn(reading);
  if (targets.length === 0) return [];
  const isOld = ({ node }: { node: Node }): boolean => standsIn(before, reading, node);
  const gainsMock = targets.some(
    ({ mock: { node } }) => reading.text.split(node.text).length > before.split(node.text).length,
  );
  return reading.framework
    .testsIn(reading.program)
    .filter((test) => gainsMock || !isOld(test))
    .flatMap((test) => mockedSubjectOf(reading, targets, test));
}

/** `edits` are all the edited test files, since a test may have moved from one to another. */
export async function newlyMockedSubjects(edit: Edit, edits: Edit[]): Promise<Finding[]> {
  const present = await findIn(edit.path, edit.text, (reading) =>
    mockedSubjectsIn(reading, edit.before),
  );
  const told = new Set<string>();
  for (const { path, before } of present.length > 0 ? edits : [])
    for (const { name } of await findIn(path, before, mockedSubjectsIn)) told.add(name);
  return present.flatMap(({ title, name, span }) => {
    if (told.has(name)) return [];
    told.add(name);
    const message = `the test "${shownTitle(title)}" asserts on \`${name}\`, which it mocks`;
    return [findingOf(edit, { rule: "subject-mocked", span, message, code: name })];
  });
}
