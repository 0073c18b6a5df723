import { cached } from "../../../model/maps.ts";
import { regex } from "../../../model/regex.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { isAlphabet } from "../../ir/alphabet.ts";
import { EACH, ITEM, KEYS, resultAt } from "../../ir/dialect.ts";
import { lastKey } from "../../ir/name-table.ts";
import type { Program } from "../../ir/program.ts";
import { constantIn } from "../calls/constants.ts";
import { isAboutOrigin } from "../checks/url-shape.ts";
import { needsObject, needsText, Passed, type Step } from "../contract.ts";
import { summaryAt } from "../summary/summary.ts";
import { endOf, type Value, type ValueOf } from "../summary/value.ts";
import { ELSEWHERE, followNode, isRuledOut } from "./frames.ts";
import { atAnyIndex, isIndex, isSameKey, plainKey, restOf, takesAll } from "./keys.ts";
import { isHarmlessField } from "./objects.ts";
import { followPieces } from "./pieces.ts";
import { isClosedType } from "./schemas.ts";
import { modelNameFlag, settleByName } from "./sources.ts";
import { stepCall } from "./step-call.ts";
import { stepGlobal, stepImport } from "./step-import.ts";
import { stepClass, stepSelf } from "./step-object.ts";
import { stepParameter } from "./step-parameter.ts";
import { followOtherFunctions, stepOuter } from "./step-variable.ts";
import { followEmbedded, followMethod, positionOfField } from "./structs.ts";

const NUMERIC_PROPERTY = regex`
  ^(?:length|size|byteLength|(?:offset|client|scroll|inner|natural)(?:Width|Height|Top|Left)
  |status_code|statusCode)$
`;
/** Here `size` is whatever the sender wrote. */
const HOLDS_FIELDS = /\.(?:query|params|args|form|GET|POST)$/;
/** The parts of a URL that begin with `/`, `?` or `#`. */
const AFTER_ORIGIN = /^(?:pathname|search|hash|RawQuery|Fragment)$/;
/** The browser escapes text when it turns a node into markup. */
const SERIALISED = /^(?:inner|outer)HTML$/;

const stashKey = (text: string): string => text.split(".").slice(-2).join(".");

function stashedValues(program: Program): Map<string, Node[]> {
  const owners = program.knowledge.stashes.map((name) => name.replaceAll(".", "\\.")).join("|");
  const rule = { ...anyKind(program.dialect.kinds.assignment), regex: `^(${owners})\\.\\w+\\s*=` };
  const values = new Map<string, Node[]>();
  for (const given of program.root
    .findAll(rule)
    .flatMap((node) => program.dialect.assignment(node) ?? []))
    cached(values, stashKey(given.target.text), () => []).push(given.value);
  return values;
}

function isCleanPart(
  { program, lens, path }: Step,
  { key, node, object, index }: ValueOf<"member">,
): boolean {
  if (lens.findsShapes) return false;
  if (NUMERIC_PROPERTY.test(key) && !index && !HOLDS_FIELDS.test(object.node.text.slice(-12)))
    return true;
  if (lens.seek) return false;
  if (
    isAboutOrigin(lens.danger) &&
    path.length === 0 &&
    AFTER_ORIGIN.test(key) &&
    !HOLDS_FIELDS.test(object.node.text.slice(-12)) &&
    !/\bbody$/.test(object.node.text)
  )
    return true;
  const { cleanParts } = program.knowledge;
  const isListed =
    cleanParts.mayHave(key) && cleanParts.all(program.nameOf(node)).includes(lens.danger);
  return isListed || (lens.danger === "html" && SERIALISED.test(key));
}

function stepMember(step: Step, member: ValueOf<"member">): void {
  const { analysis, program, lens, path } = step;
  const { object, index, at } = member;
  if (isCleanPart(step, member) || followMethod(step)) return;
  const key = String(constantIn(analysis, index, step.frame) ?? member.key);
  if (index && lens.survives && isAlphabet(program, object.node)) step.follow(index, [], { at });
  const owner = object.node.end - object.node.start < 20 ? object.node.text : "";
  if (program.knowledge.stashes.includes(owner))
    for (const node of program.shared(stashedValues).get(`${lastKey(owner)}.${key}`) ?? [])
      followNode(step, program, node, path, ELSEWHERE);
  step.follow(object, [key, ...path], { at, passed: modelNameFlag(key, path) });
}

function stepList(step: Step, { items, isExact }: ValueOf<"list">): void {
  const [written, ...rest] = step.path;
  const key = positionOfField(step) ?? written;
  const isOfItem = isIndex(key) || /^[*#]/.test(plainKey(key ?? ""));
  if (step.lens.findsShapes && !isOfItem) step.ends();
  if (key === KEYS || ((step.lens.findsShapes || needsText(step)) && !isOfItem)) return;
  const wanted = isExact && isIndex(key) ? items.slice(Number(key), Number(key) + 1) : items;
  const inner = takesAll(key) ? [] : rest;
  for (const { value, spread } of wanted) step.follow(value, spread ? [EACH, ...inner] : inner);
}

function stepRecord(step: Step, record: ValueOf<"record">): void {
  const { fields } = record;
  followEmbedded(step, record);
  const { path } = step;
  const [wanted] = path;
  if (
    step.lens.findsShapes &&
    !fields.some(({ key, spread }) => spread || (wanted && key && isSameKey(wanted, key)))
  )
    step.ends();
  if ((step.lens.findsShapes || needsText(step)) && wanted === undefined) return;
  for (const { key, keyValue, value, spread } of fields.toReversed()) {
    const rest = restOf(path, [key ?? ITEM]);
    if (spread) step.follow(value, path);
    else if (wanted === KEYS || wanted === EACH) {
      if (keyValue) step.follow(keyValue, []);
    } else if (rest && !isHarmlessField(step, key)) step.follow(value, rest);
    if (key !== undefined && wanted !== undefined && isSameKey(wanted, key)) return;
  }
}

function stepOperation(step: Step, { operator, operands, at }: ValueOf<"operation">): void {
  // The left side of `and` is the result only when it is empty, zero or false.
  if (operator === "or" || operator === "and") {
    for (const result of operands.slice(operator === "or" ? 0 : 1)) step.follow(result, step.path);
    return;
  }
  step.ends();
  if (needsObject(step)) return;
  if (step.lens.findsShapes || /^(?:not|in|not in|[=!]=|[<>]=?)$/.test(operator)) return;
  // `x + 1` is taken for a sum, but input is text, to which it only appends. So is
  // whatever is run as it stands.
  const isRun = /^(?:code|shell)$/.test(step.lens.danger) && !(step.passed & Passed.building);
  const passed = step.lens.survives || isRun ? 0 : Passed.vouched;
  if (step.lens.survives || operator === "+")
    for (const operand of operands) step.follow(operand, [], { at, passed });
}

function stepJoin(step: Step, { options, isCopy }: ValueOf<"join">): void {
  const path = isCopy ? atAnyIndex(step.path) : step.path;
  for (const { value, via, isBack } of options) {
    if (isRuledOut(via, step.frame)) continue;
    const passed = isBack ? Passed.otherRun : 0;
    step.follow(value, path, { guard: via, passed });
    // An object that each round makes anew is not changed by what this round did to its own.
    if (isBack) step.follow(value, path, { guard: via, passed, at: endOf(via) });
  }
}

function stepText(step: Step, { parts, numbers, operator, at }: ValueOf<"text">): void {
  step.ends();
  if (step.lens.findsShapes) return;
  const [key] = step.path;
  const values = parts.filter((part) => typeof part !== "string");
  // The items of lists that are added up keep their own parts apart.
  if (operator === "+" && key === EACH && values.length === parts.length)
    for (const value of values) step.follow(value, step.path, { at });
  else
    followPieces(
      step,
      step.lens.survives ? [...parts, ...numbers] : parts,
      { at },
      operator === "/",
    );
}

/** A declared name with no known value is a caught error, which may be the function's own. */
function stepUnknown(step: Step, { label, at }: ValueOf<"unknown">): void {
  step.found("dynamic", label ?? "a value of unknown origin");
  for (const thrown of label ? summaryAt(at).thrown : [])
    step.follow(thrown, [], { at: thrown.at, guard: thrown.at.region });
}

function stepNamed(step: Step, { name, of, type }: ValueOf<"named">): void {
  const { analysis, program, lens, path } = step;
  const isClosed =
    type && !lens.seek && !lens.findsShapes && isClosedType(analysis, program, type, path);
  step.follow(of, path, { passed: modelNameFlag(name, path) | (isClosed ? Passed.vouched : 0) });
}

function stepShared(step: Step, { binding, of }: ValueOf<"shared">): void {
  step.follow(of, step.path);
  followOtherFunctions(step, step.program, binding, of);
}

function stepResults(step: Step, { values }: ValueOf<"results">): void {
  const position = resultAt(step.path[0]);
  const value = values[position ?? 0];
  if (value) step.follow(value, step.path.slice(position ? 1 : 0));
}

/** Settles a value whose enforced type admits no free text, or is one that a framework fills. */
function settleByType(step: Step): boolean {
  const { analysis, program, value, lens, path } = step;
  const isWritten = /^(?:named|member|call|self)$/.test(value.is);
  if (!program.dialect.typing || !isWritten || lens.seek || lens.findsShapes) return false;
  if (resultAt(path[0])) return false;
  if (analysis.types.isClosed(program, value.node)) return true;
  const role = value.is === "named" ? undefined : analysis.types.nameOf(program, value.node);
  return !!role?.startsWith("$") && settleByName(step, role, path);
}

const end = (step: Step): void => step.ends();

const STEPS: { [K in Value["is"]]: (step: Step, value: ValueOf<K>) => void } = {
  literal: end,
  regex: end,
  fixed: end,
  function: end,
  named: stepNamed,
  shared: stepShared,
  outer: stepOuter,
  parameter: stepParameter,
  self: stepSelf,
  import: stepImport,
  global: (step, { name }) => stepGlobal(step, name),
  member: stepMember,
  call: stepCall,
  text: stepText,
  join: stepJoin,
  list: stepList,
  record: stepRecord,
  results: stepResults,
  operation: stepOperation,
  class: (step, { node }) => stepClass(step, { program: step.program, node }),
  unknown: stepUnknown,
};

/** Looks at a value as it began, before any change to its parts. */
export function stepValue(step: Step): void {
  if (settleByType(step)) return;
  (STEPS[step.value.is] as (step: Step, value: Value) => void)(step, step.value);
}
