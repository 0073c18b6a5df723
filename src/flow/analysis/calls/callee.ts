import { extended } from "../../ir/qualify.ts";
import type { Analysis, Callee, Frame, Shape } from "../contract.ts";
import { bare, type CallValue, programOf, type Value } from "../summary/value.ts";
import { classOfMethod, constructorOf, lineageOf } from "./classes.ts";

/** A library's object has a name in the file that made it, which another file may lack. */
function foreignName({ value, path }: Shape): string[] {
  const { nameOfImport = extended } = programOf(value).dialect.typing ?? {};
  if (value.is === "import") return [nameOfImport(value.module, [...value.path, ...path])];
  const isNamed = value.is === "global" || value.is === "call";
  return isNamed ? [extended(programOf(value).nameOf(value.node), path)] : [];
}

export function calleeAt(analysis: Analysis, callee: Value, frame: Frame | undefined): Callee {
  const program = programOf(callee);
  const isWritten = program.dialect.typing && bare(callee).is !== "function";
  const declared = isWritten && analysis.types.calleeAt(program, callee.node);
  if (declared) return declared;
  const found: Callee = {
    functions: [],
    classes: [],
    isOpen: false,
    names: [program.nameOf(callee.node)],
  };
  const shapes = analysis.shapesOf(callee, frame, "few");
  for (const shape of shapes) {
    const { value, path, instance } = shape;
    const own = { program: programOf(value), node: value.node };
    const isWhole = path.length === 0;
    if (isWhole && value.is === "function")
      found.functions.push({ program: own.program, fn: own.node, lexical: shape.frame });
    else if (isWhole && value.is === "class") found.classes.push(own);
    // A class method is given its class in the place of an instance.
    else if (isWhole && value.is === "self" && instance?.of) found.classes.push(instance.of);
    else if (value.is !== "literal" || value.value !== null) {
      found.isOpen = true;
      found.names.push(...foreignName(shape));
    }
  }
  found.isOpen ||= found.functions.length + found.classes.length === 0;
  return { ...found, names: [...new Set(found.names)] };
}

/** The constructor that another one calls first: an inherited one, or one of the same class. */
function otherConstructor(analysis: Analysis, call: CallValue): Callee {
  const self = bare(call.callee);
  const own = self.is === "self" && self.owner && classOfMethod(programOf(call), self.owner);
  const inherited =
    own && constructorOf(lineageOf(analysis, own).slice(self.isSuper ? 1 : 0), call.args.length);
  return {
    functions: inherited ? [inherited] : [],
    classes: [],
    isOpen: !inherited,
    names: ["super"],
  };
}

/** A method that only strings have, on a value that is not plainly something else. */
function isOfText({ method, at }: CallValue): boolean {
  const { knowledge } = at.region.program;
  const name = `?.${method?.name}`;
  if (!method || !/^(?:parameter|text|literal|join)$/.test(bare(method.receiver).is)) return false;
  const flows = knowledge.flowsOf(name);
  const isPlain = flows?.every(({ from, how }) => how === "text" && from.length === 1);
  return !!isPlain && method.name !== "resolve" && !/^(?:de|en)code$/.test(method.name);
}

/** A method such as `apply` runs the function that it is called on. */
function withLambdas(
  analysis: Analysis,
  call: CallValue,
  frame: Frame | undefined,
  callee: Callee,
): Callee {
  const { tests } = programOf(call).knowledge;
  const runsReceiver = callee.names.some((name) => tests.all(name).includes("runsReceiver"));
  const lambdas =
    call.method && runsReceiver ? calleeAt(analysis, call.method.receiver, frame) : undefined;
  return lambdas?.functions.length ? lambdas : callee;
}

export function calleeOf(analysis: Analysis, call: CallValue, frame: Frame | undefined): Callee {
  const written = bare(call.callee);
  const program = programOf(call);
  const { typing } = program.dialect;
  if (written.is === "self" && (written.isSuper || typing)) return otherConstructor(analysis, call);
  const declared = typing && analysis.types.calleeAt(program, call.call.callee, call.call);
  if (declared) return withLambdas(analysis, call, frame, declared);
  if (isOfText(call))
    return {
      functions: [],
      classes: [],
      isOpen: true,
      names: [programOf(call).nameOf(call.call.callee)],
    };
  const callee = calleeAt(analysis, call.callee, frame);
  const { method } = call;
  if (!method || !callee.isOpen || !programOf(call).knowledge.flowsOf(`?.${method.name}`))
    return callee;
  // Any item of a collection may stand under any key, but `forEach` is none of them.
  const functions = callee.functions.filter(
    ({ program, fn }) => program.dialect.functionName(fn)?.text === method.name,
  );
  return { ...callee, functions, classes: [] };
}
