import { posix } from "node:path";
import type { Call, Program } from "../../flow/index.ts";
import { contains, type Node } from "../../syntax/node.ts";
import type { Mock } from "../contract/test-rigs.ts";

const OF_MODULE = "(vi|jest)\\.(mock|doMock|unstable_mockModule)|(t\\.)?mock\\.module";
const OF_METHOD = "((vi|jest)\\.)?spyOn|(sinon|sandbox)\\.stub|(t\\.)?mock\\.method";
const GIVES_RESULT = /^mock(?:Return|Resolved|Rejected|Implementation)/;
const ORIGINAL = "^(requireActual|importActual|importOriginal)$";
const RESTORES = "\\.(mockRestore|restore|restoreAll|restoreAllMocks)$";

const callsOf = (scope: Node, regex: string): Node[] =>
  scope.findAll({ kind: "call_expression", has: { field: "function", regex } });

export function moduleParts(specifier: string, from: string): string[] {
  const path = specifier.startsWith(".") ? posix.join(posix.dirname(from), specifier) : specifier;
  return [path.replace(/(?:\/index)?(?:\.[cm]?[jt]sx?)?$/, "")];
}

export function loadedBy(program: Program, node: Node): string | undefined {
  const call = program.call(node);
  const loads = call && /^(?:require|import)$/.test(call.callee.text);
  const specifier = loads ? program.literal(call.args[0]?.value) : undefined;
  return typeof specifier === "string" ? specifier : undefined;
}

/** A mock holds in its test. From a hook it holds in the hook's suite. */
function scopeOf(program: Program, node: Node): Node {
  const functions = program.dialect.kinds.function;
  const own = node.closest(functions);
  const caller = program.call(own?.parent?.parent)?.callee.text ?? "";
  return (/\bbefore(?:Each|All)?$/.test(caller) ? own?.closest(functions) : own) ?? program.root;
}

/** The exports that a factory replaces. Undefined stands for the whole module. */
function replacedKeys(program: Program, call: Call): (string | undefined)[] {
  if (program.literal(program.option(call, "spy")) === true) return [];
  const factory = program.functionAt(call.args[1]?.value);
  if (!factory) return [undefined];
  const usesOriginal = (node: Node): boolean =>
    [node, ...node.findAll({ kind: "identifier" }).map((name) => program.resolve(name))].some(
      (part) =>
        part.findAll({
          any: [{ kind: "identifier" }, { kind: "property_identifier" }],
          regex: ORIGINAL,
        }).length > 0,
    );
  return program.resultsOf(factory).flatMap((result) => {
    const made = program.expr(program.resolve(result));
    if (made.is !== "record") return usesOriginal(factory) ? [] : [undefined];
    return made.entries.flatMap(({ key, value }) => (key && !usesOriginal(value) ? [key] : []));
  });
}

function moduleMocks(program: Program, node: Node, call: Call): Mock[] {
  const given = call.args[0]?.value;
  const specifier = given && (program.literal(given) ?? loadedBy(program, given));
  if (typeof specifier !== "string") return [];
  const isHoisted = call.callee.text.endsWith(".mock");
  const scope = isHoisted ? program.root : scopeOf(program, node);
  return replacedKeys(program, call).map((key) => ({
    node,
    owner: moduleParts(specifier, program.path),
    key,
    reachesImportedNames: !call.callee.text.endsWith(".doMock"),
    isActiveAt: (use) => contains(scope, use),
  }));
}

/** A spy alone still runs the real code. */
function replacesCode(program: Program, node: Node, call: Call, scope: Node): boolean {
  if (call.callee.text.endsWith(".method")) return call.args.length > 2;
  const methods = callsOf(scope, "\\.(mock\\w+|callThrough)$").flatMap((other) => {
    const method = program.method(program.call(other) as Call);
    return method && program.resolve(method.receiver) === node ? [method.name] : [];
  });
  return call.callee.text.endsWith(".stub")
    ? !methods.includes("callThrough")
    : methods.some((name) => GIVES_RESULT.test(name));
}

function methodMocks(program: Program, node: Node, call: Call): Mock[] {
  const [owner, key] = [call.args[0]?.value, program.literal(call.args[1]?.value)];
  const scope = scopeOf(program, node);
  if (!owner || typeof key !== "string" || !replacesCode(program, node, call, scope)) return [];
  const isActiveAt: Mock["isActiveAt"] = (use, test) =>
    contains(scope, use) &&
    !(contains(test.node, node) && use.start < node.start) &&
    !callsOf(test.node, RESTORES).some(({ end }) => end <= use.start);
  return [{ node, owner, key, reachesImportedNames: true, isActiveAt }];
}

export function mocksIn(program: Program): Mock[] {
  const found = (regex: string, read: typeof moduleMocks): Mock[] =>
    callsOf(program.root, `^(${regex})$`).flatMap((node) =>
      read(program, node, program.call(node) as Call),
    );
  return [...found(OF_MODULE, moduleMocks), ...found(OF_METHOD, methodMocks)];
}
