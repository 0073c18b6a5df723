import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";

const HANDLE_TYPE = /^\*?(?:\w+\.)?(?:T|TB|B|F)$/;
const ERROR_NAME = /^err(?:[A-Z\d]\w*)?$|Err$/;
const FUNCTIONS = new Set(["function_declaration", "method_declaration", "func_literal"]);
const BINDINGS = new Set(["short_var_declaration", "assignment_statement"]);

export const argumentsAt = (call: Node): Node[] => call.field("arguments")?.children ?? [];
export const receiverAt = (call: Node): Node | undefined =>
  call.field("function")?.field("operand");
export const callsIn = (node: Node): Node[] => node.findAll({ kind: "call_expression" });

export function calleeName(call: Node): string {
  const callee = call.field("function");
  return (callee?.field("field") ?? callee)?.text ?? "";
}

/** Whether this is a test's `*testing.T`, under any name, or the one that a suite or a rig holds. */
export function isHandle(node: Node | undefined): boolean {
  if (node?.kind !== "identifier") return !!node && /^\w+\.(?:T\(\)|tb?)$/.test(node.text);
  for (let fn = node.closest(FUNCTIONS); fn; fn = fn.closest(FUNCTIONS)) {
    const parameter = fn
      .field("parameters")
      ?.children.find(({ children }) => children.some(({ text }) => text === node.text));
    if (parameter) return HANDLE_TYPE.test(parameter.field("type")?.text ?? "");
  }
  return false;
}

/** Whether this is the receiver of a method of a testify suite. */
export function isSuite(node: Node | undefined): boolean {
  const method = node?.closest(new Set(["method_declaration"]));
  const receiver = method?.field("receiver")?.children[0];
  return (
    !!receiver &&
    receiver.field("name")?.text === node?.text &&
    (/suite/i.test(receiver.text) || /^Test/.test(method?.field("name")?.text ?? ""))
  );
}

export const isOfTest = (call: Node): boolean =>
  isHandle(receiverAt(call)) || isSuite(receiverAt(call));

/** The title of the subtest whose function this is. One with a computed name is a table's row. */
export function subtestTitle(fn: Node): Node | undefined {
  const call = fn.kind === "func_literal" ? fn.parent?.parent : undefined;
  if (call?.kind !== "call_expression" || calleeName(call) !== "Run" || !isOfTest(call))
    return undefined;
  const [title] = argumentsAt(call);
  return title?.kind.endsWith("string_literal") ? title : undefined;
}

/** Whether a node belongs to this code, and to no subtest inside it. */
export function isOwn(node: Node, body: Node): boolean {
  for (let fn = node.closest(FUNCTIONS); fn && fn.start > body.start; fn = fn.closest(FUNCTIONS))
    if (subtestTitle(fn)) return false;
  return true;
}

const targetsOf = (binding: Node): Node[] => binding.field("left")?.children ?? [];

/** The name of the call whose error this is. */
export function sourceOfError(program: Program, error: Node): string | undefined {
  if (error.kind === "call_expression") return calleeName(error);
  const binding = program.definitions(error)[0]?.at;
  const statement = binding && BINDINGS.has(binding.kind) ? binding : binding?.closest(BINDINGS);
  const value = statement?.field("right")?.children[0];
  return value?.kind === "call_expression" ? calleeName(value) : undefined;
}

export const isError = (node: Node): boolean => ERROR_NAME.test(node.text);

/** The calls that may give an error: it is kept or passed on, or it is dropped. */
export function fallibleCallsIn(body: Node): string[] {
  return callsIn(body)
    .filter((call) => {
      const holder = call.parent?.parent;
      if (holder?.kind === "call_expression") return /^NoErrorf?$/.test(calleeName(holder));
      const last = holder && BINDINGS.has(holder.kind) ? targetsOf(holder).at(-1) : undefined;
      return last
        ? last.text === "_" || isError(last)
        : call.parent?.kind === "expression_statement";
    })
    .filter((call) => isOwn(call, body))
    .map(calleeName);
}
