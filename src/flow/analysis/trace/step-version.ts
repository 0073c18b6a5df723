import { EACH, KEYS, type Path } from "../../ir/dialect.ts";
import { constantIn } from "../calls/constants.ts";
import { isAboutOrigin } from "../checks/url-shape.ts";
import { type Callee, needsText, Passed, type Step } from "../contract.ts";
import { summaryOf } from "../summary/summary.ts";
import { bare, type Version } from "../summary/value.ts";
import { changedBy, mayWriteField, type VersionOf } from "./effects.ts";
import { flowsOf, followInto } from "./flows.ts";
import { frameInto, isRuledOut } from "./frames.ts";
import { atAnyIndex, isSameKey, restOf, takesAll } from "./keys.ts";

const NOT_THE_ORIGIN = /^(?:searchParams|search|pathname|hash|Path|RawPath|RawQuery|Fragment)$/;

function followEarlier(step: Step, version: Version | undefined, path = step.path): void {
  if (!step.isAlone) step.follow(step.value, path, { version: version ?? "original" });
}

/** A change to a URL's path or query leaves its origin as it was. */
const leavesOrigin = ({ lens, path }: Step, [key = ""]: Path): boolean =>
  isAboutOrigin(lens.danger) && NOT_THE_ORIGIN.test(key) && path[0] !== key;

/** True if the store certainly replaces what is wanted. */
function stepStore(
  step: Step,
  { keys: written, field, isCertain, at }: VersionOf<"store">,
): boolean {
  const { path } = step;
  const last = written.length - 1;
  const constant = field.keyValue && constantIn(step.analysis, field.keyValue, step.frame);
  const keys = typeof constant === "string" ? written.with(last, constant) : written;
  const wanted = path[last];
  const isOfKeys = wanted === KEYS || wanted === EACH;
  const changes = { guard: at.region };
  if (field.keyValue && isOfKeys && restOf(path.slice(0, last), keys.slice(0, last)))
    step.follow(field.keyValue, [], { ...changes, at });
  const isOfRecord = wanted === EACH && last === 0 && bare(step.value).is === "record";
  const rest = isOfRecord || leavesOrigin(step, keys) ? undefined : restOf(path, keys);
  if (rest) step.follow(field.value, rest, changes);
  return isCertain && keys.every((key, index) => isSameKey(path[index] ?? "", key));
}

function mayChangeWanted(step: Step, { call, given, keys, under }: VersionOf<"call">): boolean {
  // What a library's method gives is not changed by a call that is handed the library's object.
  if (
    step.passed & Passed.receiver &&
    step.path.some((key) => key.endsWith("()")) &&
    given !== "this"
  )
    return false;
  const isSelf = bare(step.value).is === "self";
  // With no known instance, what each method does to it is followed from the class.
  if (isSelf && given === "this" && keys.length === 0 && !step.frame) return false;
  const hasModel = !!step.program.knowledge.flowsOf(`?.${call.method?.name}`);
  if (
    step.lens.findsShapes &&
    !hasModel &&
    !(isSelf && keys.length === 0 && step.frame?.constructs) &&
    !/assign$|^setattr$/.test(call.call.callee.text)
  )
    return false;
  const isBorrowed = /^(?:parameter|member|import|self)$/.test(bare(step.value).is) && !step.frame;
  if (isBorrowed && given !== "this" && bare(call.callee).is === "import") return false;
  if (!takesAll(step.path[0]) || keys.length > 0) return true;
  const own = bare(step.value);
  const isCollection =
    own.is === "list" ||
    own.is === "record" ||
    (own.is === "call" && !own.method && own.args.length === 0);
  return under.length === 0 && (given === "this" || isCollection);
}

/** True if the trace reaches what was there before the call by way of the call itself. */
function stepCalled(step: Step, version: VersionOf<"call">): boolean {
  const { call, given, keys, under } = version;
  const rest =
    mayChangeWanted(step, version) && !leavesOrigin(step, keys) && restOf(step.path, keys);
  if (!rest) return false;
  const path = [...under, ...rest];
  const isDirect = keys.length + under.length === 0;
  const callee: Callee = step.analysis.calleeOf(call, step.frame);

  const changed = callee.functions.map((target) => {
    const [key = ""] = path;
    const taken = changedBy(target, version);
    const object =
      taken && (takesAll(path[0]) || mayWriteField(step.analysis, taken, key)) ? taken : undefined;
    if (!step.lens.findsShapes) step.analysis.visited.addStepTo(target.program, target.fn);
    const at = summaryOf(target.program, target.fn).end;
    if (object)
      step.follow(object, path, { at, frame: frameInto(step, target, call), guard: undefined });
    return object;
  });
  const flows = callee.isOpen ? flowsOf(callee, call) : undefined;
  if (flows)
    return (
      followInto(step, { call, flows, caller: step.frame }, { root: given }, path) &&
      isDirect &&
      changed.length === 0
    );
  return isDirect && !callee.isOpen && changed.length > 0 && changed.every(Boolean);
}

/** Looks at one change to an object, and goes on to what was there before. */
export function stepVersion(step: Step, version: Version): void {
  const { value, path } = step;
  const isWholeInstance = takesAll(path[0]) && bare(value).is === "self" && !step.frame;
  if (isWholeInstance || (needsText(step) && path.length === 0)) {
    followEarlier(step, undefined);
    return;
  }
  if (version.is === "content") step.follow(version.content, path);
  else if (version.is === "shuffle") followEarlier(step, version.previous, atAnyIndex(path));
  else if (version.is === "join") {
    for (const { value: earlier, via, isBack } of version.options)
      if (!isRuledOut(via, step.frame))
        step.follow(value, path, {
          version: earlier ?? "original",
          guard: via,
          passed: isBack ? Passed.otherRun : 0,
        });
  } else {
    const isReplaced =
      version.is === "store" ? stepStore(step, version) : stepCalled(step, version);
    if (!isReplaced) followEarlier(step, version.previous);
  }
}
