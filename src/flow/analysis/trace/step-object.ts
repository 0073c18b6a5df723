import { contains, type Node } from "../../../syntax/node.ts";
import type { Member, Path } from "../../ir/dialect.ts";
import { lastKey } from "../../ir/name-table.ts";
import type { Program } from "../../ir/program.ts";
import { extended } from "../../ir/qualify.ts";
import {
  classesOfType,
  classOfMethod,
  constructorOf,
  declarerOf,
  lineageOf,
  membersOf,
  nameOfClass,
} from "../calls/classes.ts";
import { referencesTo } from "../calls/references.ts";
import { callsAt } from "../calls/users.ts";
import { type ClassRef, type Frame, Passed, type Step } from "../contract.ts";
import { summaryOf } from "../summary/summary.ts";
import { bare, type CallValue, positional, type ValueOf } from "../summary/value.ts";
import { changersOf, followChanges } from "./changes.ts";
import { atCall, ELSEWHERE, followNode, followResult, frameInto, frameOf } from "./frames.ts";
import { plainKey, takesAll } from "./keys.ts";
import { isClosedType } from "./schemas.ts";
import { settleByName } from "./sources.ts";

/** The call that made an instance, where a trace knows it. */
type Making = Pick<Frame, "call" | "caller">;

const isAnyField = (path: Path): boolean =>
  takesAll(path[0]) || /^[*#]/.test(plainKey(path[0] ?? ""));

/** A field that the class's generated constructor takes by its name, or in its order. */
function followFilled(
  step: Step,
  owner: ClassRef,
  member: Member,
  rest: Path,
  making: Making | undefined,
): void {
  const { program } = owner;
  const { type } = member.write;
  const passed = type && isClosedType(step.analysis, program, type, rest) ? Passed.vouched : 0;
  const filled = lineageOf(step.analysis, owner)
    .toReversed()
    .flatMap((one) => [...membersOf(one).values()].flat());
  const position = filled.filter((one) => one.filled).indexOf(member);
  const uses = making
    ? []
    : step.analysis.usesOfFunction(
        program,
        owner.node,
        step.passed & (Passed.receiver | Passed.unknownCall) ? "own-file" : step.lens.callers,
      );
  const makings = making
    ? [making]
    : uses.flatMap((use) => (use.as === "callee" ? [{ call: use.call, caller: undefined }] : []));
  if (makings.length === 0 && !passed) step.found("dynamic", `\`${member.name}\``);
  for (const one of makings) {
    const { args } = one.call;
    const given =
      args.find(({ name }) => name === member.name)?.value ??
      (args[position]?.spread ? undefined : positional(one.call)[position]);
    const fallback = member.filled?.fallback;
    if (given) step.follow(given, rest, { ...atCall(one), passed });
    else if (fallback && !program.call(fallback))
      followNode(step, program, fallback, rest, ELSEWHERE);
    for (const { value, spread } of args)
      if (spread && !passed)
        step.follow(value, [spread === "keys" ? member.name : "*", ...rest], atCall(one));
  }
}

function followMember(
  step: Step,
  owner: ClassRef,
  member: Member,
  making: Making | undefined,
): void {
  const { program } = owner;
  const { from, type } = member.write;
  const rest = isAnyField(step.path) ? [] : step.path.slice(1);
  if (member.getter) {
    const target = { program, fn: member.getter };
    const frame = step.analysis.frameFor({
      ...target,
      call: making?.call as CallValue,
      caller: making?.caller,
      lexical: undefined,
      reads: { value: step.value, at: step.at, frame: step.frame },
    });
    followResult(step, target, frame, rest);
  } else if (type && stepTyped(step, program, type, rest)) return;
  else if (member.filled) followFilled(step, owner, member, rest, making);
  else if (from.is === "value") followNode(step, program, from.node, rest, ELSEWHERE);
  else if (from.is === "parameter") {
    const binding = program
      .parametersOf(from.fn)
      .find(({ parameter }) => parameter.node === from.node)?.binding;
    const { variables, end } = summaryOf(program, from.fn);
    const frame = frameOf(from.fn, step.frame);
    if (binding)
      step.follow(variables.initialOf(binding), rest, {
        at: end,
        frame,
        guard: undefined,
        passed: frame ? 0 : Passed.field,
      });
  } else if (from.is !== "import" || !settleByName(step, extended(from.module, from.path), rest)) {
    const isClosed =
      type && !step.lens.findsShapes && isClosedType(step.analysis, program, type, rest);
    if (!isClosed) step.found("dynamic", `\`${member.name}\``);
  }
}

/** Follows what the bodies of these classes declare. False if none declares what is wanted. */
function followDeclared(step: Step, lineage: ClassRef[], making?: Making): boolean {
  const key = plainKey(step.path[0] ?? "");
  const owner = declarerOf(lineage, key);
  const owners = isAnyField(step.path) ? lineage : lineage.filter((one) => one === owner);
  for (const one of owners) {
    const members = owner ? membersOf(one).get(key) : [...membersOf(one).values()].flat();
    for (const member of members ?? [])
      if (owner || !member.getter) followMember(step, one, member, making);
  }
  return owners.length > 0;
}

function isMethod(lineage: ClassRef[], key: string): boolean {
  const owner = declarerOf(lineage, key);
  const [member] = (owner && membersOf(owner).get(key)) ?? [];
  const from = member?.write.from;
  return (
    !!member?.getter || (from?.is === "value" && owner?.program.expr(from.node).is === "function")
  );
}

/** For an instance of which only the class is known: all that any method puts into the field. */
export function stepAnyInstance(step: Step, lineage: ClassRef[]): void {
  const key = plainKey(step.path[0] ?? "");
  let isKnown = !takesAll(step.path[0]) && followDeclared(step, lineage);
  if (isMethod(lineage, key)) return;
  for (const { program, node } of lineage) {
    const field = program.bindings.field(node, key);
    const writes = field?.writes.filter(({ timing }) => timing === "statement") ?? [];
    const changers = field && !step.lens.findsShapes ? changersOf(program, field, () => false) : [];
    isKnown ||= writes.length > 0;
    for (const owner of new Set(
      [...writes.map(({ at }) => at), ...changers].map((at) => program.ownerOf(at)),
    ))
      followChanges(step, summaryOf(program, owner).self, {
        ...ELSEWHERE,
        passed: Passed.otherRun | Passed.field,
      });
  }
  if (!isKnown || isAnyField(step.path))
    step.found("dynamic", key ? `\`${key}\`` : "a value of unknown origin");
}

/**
 * In a search for shapes, a declared type stands for all its instances. True if that settles it.
 */
export function stepTyped(step: Step, program: Program, type: Node, path: Path): boolean {
  const name = step.lens.findsShapes ? program.dialect.typeName(type) : undefined;
  if (!name) return false;
  const [own] = classesOfType(step.analysis, program, name);
  const lineage = own ? lineageOf(step.analysis, own) : [];
  if (path.length === 0) step.ends({ name: own ? nameOfClass(own) : lastKey(name.text), of: own });
  if (path.length === 0 || !own) return !!own;
  const [key = ""] = path;
  const isDeclared =
    declarerOf(lineage, key) || lineage.some((one) => one.program.bindings.field(one.node, key));
  if (isDeclared) stepAnyInstance(Object.create(step, { path: { value: path } }), lineage);
  return !!isDeclared;
}

export function stepInstance(step: Step, call: CallValue, made: ClassRef): void {
  const { analysis, path } = step;
  if (step.lens.findsShapes && path.length === 0) {
    step.ends({ name: nameOfClass(made), of: made, isExact: true });
    return;
  }
  if (takesAll(path[0]) && !step.lens.findsShapes) {
    // What an object prints, or a library makes of it, is taken to be what it was made from.
    for (const { value } of call.args) step.follow(value, [], { at: call.at });
    return;
  }
  const lineage = lineageOf(analysis, made);
  const key = plainKey(path[0] ?? "");
  const maker = isMethod(lineage, key) ? undefined : constructorOf(lineage, call.args.length);
  if (maker) {
    const { self, end } = summaryOf(maker.program, maker.fn);
    const frame = frameInto(step, maker, call, { constructs: made });
    step.follow(self, path, { at: end, frame, guard: undefined });
  } else stepNewInstance(step, lineage, { call, caller: step.frame });
}

const FREE_TEXT_FIELD = /\b(?:Char|URL|Email|Text|File|JSON)Field\((?![^)]*(?:validators|choices))/;

/** A form hands on what it was given, for each field that admits free text. */
function followValidated(step: Step, lineage: ClassRef[], making: Making): boolean {
  const [holder = "", key = ""] = step.path.map(plainKey);
  if (step.lens.findsShapes || !step.program.knowledge.validated.includes(holder)) return false;
  const owner = declarerOf(lineage, key);
  const field = owner && membersOf(owner).get(key)?.[0]?.write.at;
  const hasOwnCheck = ["clean", "validate"].some((verb) => declarerOf(lineage, `${verb}_${key}`));
  const data = making.call.args.find(({ name }) => name === undefined || name === "data");
  if (!field || !data || hasOwnCheck) return false;
  if (FREE_TEXT_FIELD.test(field.text)) step.follow(data.value, step.path.slice(1), atCall(making));
  return true;
}

/** An instance as it is before its constructor runs. */
function stepNewInstance(step: Step, lineage: ClassRef[], making: Making): void {
  if (followDeclared(step, lineage, making) || followValidated(step, lineage, making)) return;
  const { program, node } = lineage.at(-1) as ClassRef;
  if (step.lens.findsShapes || program.dialect.heritage(node).bases.length === 0) {
    step.ends();
    return;
  }
  // A library's base class may keep any keyword under its own name.
  const [key, ...rest] = step.path;
  const given = making.call.args.find(({ name }) => name === key);
  if (given) step.follow(given.value, rest, atCall(making));
  else step.found("dynamic", `\`${key}\``);
  for (const { value, spread } of making.call.args)
    if (spread) step.follow(value, step.path, atCall(making));
}

export function stepClass(step: Step, own: ClassRef): void {
  if (step.path.length === 0) step.ends();
  else stepAnyInstance(step, lineageOf(step.analysis, own));
}

/** Code beside a class may fill an instance before it calls a method. */
function followReceivers(step: Step, program: Program, fn: Node, own: ClassRef): void {
  const name = program.dialect.functionName(fn)?.text;
  const isOfField = !step.lens.findsShapes && !takesAll(step.path[0]);
  const references = name && isOfField ? referencesTo(program, name) : [];
  for (const site of references.flatMap((node) =>
    contains(own.node, node) ? [] : (node.parent ?? []),
  ))
    for (const call of callsAt(program, site))
      if (
        call.method &&
        step.analysis.calleeOf(call, undefined).functions.some((one) => one.fn === fn)
      )
        step.follow(call.method.receiver, step.path, {
          ...atCall({ call, caller: undefined }),
          passed: Passed.vouched | Passed.otherRun,
        });
}

/** What a method was called on. `Base.method(self)` names it first. */
function receiverOf({
  callee,
  method,
  args,
}: CallValue): ValueOf<"self"> | CallValue["callee"] | undefined {
  const first = args[0] && bare(args[0].value);
  const isExplicit =
    method && first?.is === "self" && /^[A-Z]/.test(lastKey(method.receiver.node.text));
  if (isExplicit && first.node.text !== "this") return first;
  return method?.receiver ?? (bare(callee).is === "self" ? callee : undefined);
}

function stepOwnSelf(step: Step, fn: Node, own: ClassRef | undefined): void {
  const { analysis, program, frame, path } = step;
  const key = plainKey(path[0] ?? "");
  const isProperty =
    own &&
    membersOf(own)
      .get(key)
      ?.some(({ write }) => write.from.is === "parameter" && write.from.fn === fn);
  const receiver =
    frame && !frame.callback && !frame.isLoose && !frame.reads ? receiverOf(frame.call) : undefined;
  if (own && isProperty) followDeclared(step, [own]);
  else if (frame?.isSummary)
    step.leaves((inCaller, { call, caller }) => {
      const given = receiverOf(call);
      if (given) inCaller.follow(given, path, atCall({ call, caller }));
    });
  else if (frame?.reads)
    step.follow(frame.reads.value, path, {
      at: frame.reads.at,
      frame: frame.reads.frame,
      guard: undefined,
    });
  else if (frame?.constructs && path.length === 0 && step.lens.findsShapes)
    step.ends({ name: nameOfClass(frame.constructs), of: frame.constructs, isExact: true });
  else if (frame?.constructs) stepNewInstance(step, lineageOf(analysis, frame.constructs), frame);
  else if (frame && receiver && !(bare(receiver).is === "import" && own))
    step.follow(receiver, path, atCall(frame));
  else if (own && path.length === 0 && step.lens.findsShapes)
    step.ends({ name: nameOfClass(own), of: own });
  else if (own) {
    stepAnyInstance(step, lineageOf(analysis, own));
    followReceivers(step, program, fn, own);
  } else if (frame?.call?.call.form !== "new") {
    step.found("dynamic", "a value of unknown origin");
    const holder = [fn.parent, fn.parent?.parent].find(
      (node) => node && program.expr(node).is === "record",
    );
    if (holder) followNode(step, program, holder, path, ELSEWHERE);
  }
}

export function stepSelf(step: Step, self: ValueOf<"self">): void {
  const { analysis, program, path } = step;
  const { owner } = self;
  const own = owner && classOfMethod(program, owner);
  const inherited = own && self.isSuper ? lineageOf(analysis, own).slice(1) : [];
  const { fn } = self.at.region;
  if (self.isSuper && step.lens.findsShapes && path.length > 0) {
    if (!followDeclared(step, inherited)) step.ends();
  } else if (!owner) step.found("dynamic", "a value of unknown origin");
  else if (owner === fn || owner === own?.node) stepOwnSelf(step, fn, own);
  else {
    const outer = summaryOf(program, owner);
    step.follow(outer.self, path, {
      at: outer.end,
      frame: frameOf(owner, step.frame),
      guard: undefined,
    });
  }
}
