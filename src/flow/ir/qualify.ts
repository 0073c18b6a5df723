import type { Node } from "../../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import type { Call, Parameter, Path, Write } from "./dialect.ts";
import type { Program } from "./program.ts";
import { usesOfFunction } from "./uses.ts";

/*
 * A qualified name begins with a module (`child_process.exec`), a global (`eval`), a framework's
 * role (`$request.query`), `?` for a value of unknown origin (`?.db.query`) or `#` for a function
 * of this file. A call adds `()`.
 */

const GLOBAL_OBJECT = /^(?:window|globalThis|self|global|top|parent|builtins)\./;
const LONGEST_NAME = 200;

export function moduleName(specifier: string): string {
  return specifier
    .replace(/^(?:node|npm|jsr):/, "")
    .replace(/^mz\//, "")
    .replace(/^fs\/promises$|^fs-extra(?:\/esm)?$|^graceful-fs$/, "fs");
}

export function extended(name: string, path: Path): string {
  const whole = [name, ...path.filter((key) => key !== "default")].join(".");
  return whole.replace(GLOBAL_OBJECT, "").replace(/^fs\.promises\b/, "fs");
}

const isProjectModule = (module: string): boolean => /^(?:[.~#]|@\/|\$lib)/.test(module);

export function nameOfImport(
  { dialect }: Program,
  module: string,
  path: Path,
  localName: string,
): string {
  if (dialect.typing) return dialect.typing.nameOfImport(module, path);
  // The default export of a project's own file is known only by what the importer calls it.
  return extended(
    moduleName(module),
    path.length === 0 && isProjectModule(module) ? [localName] : path,
  );
}

/** The name of an instance of a declared type, which may be one that a framework hands out. */
export function nameOfInstance(program: Program, type: Node, depth = 0): string | undefined {
  const typeName = program.dialect.typeName(type);
  const name = typeName && program.nameOf(typeName, depth);
  return name && (program.knowledge.roles.all(name)[0] ?? `${name}()`);
}

export function roleOfType(program: Program, type: Node | undefined): string | undefined {
  const name = type && nameOfInstance(program, type);
  return name?.startsWith("$") ? name : undefined;
}

/** Where types are enforced, a value's own name says more only if it is a framework's or new. */
function enforcedName(
  program: Program,
  { from }: Write,
  { writes }: Binding,
  depth: number,
): string | undefined {
  const type = writes[0]?.type;
  if (!program.dialect.typing || !type || from.is !== "value") return undefined;
  const isNew = program.call(from.node)?.form === "new";
  const saysMore =
    from.path.length === 0 && (isNew || program.nameOf(from.node, depth).startsWith("$"));
  return saysMore ? undefined : nameOfInstance(program, type, depth);
}

function nameOfWrite(program: Program, write: Write, binding: Binding, depth: number): string {
  const { from } = write;
  const localName = binding.name;
  if (from.is === "import") return nameOfImport(program, from.module, from.path, localName);
  const enforced = enforcedName(program, write, binding, depth);
  if (enforced) return enforced;
  if (from.is === "value") {
    if (/^(?:function|class)$/.test(program.expr(from.node).is)) return `#${localName}`;
    const name = extended(program.nameOf(from.node, depth), from.path);
    if (name !== "?") return name;
  }
  const role = from.is === "parameter" ? program.roleOf(from) : undefined;
  if (role && from.is === "parameter") return extended(role, from.path);
  const isWhole = from.is !== "parameter" || from.path.length === 0;
  const typed = isWhole && write.type && nameOfInstance(program, write.type, depth);
  if (typed) return typed;
  return (
    (from.is === "parameter" && isWhole && nameFromCallers(program, from, depth)) ||
    `?.${localName}`
  );
}

/** A helper's parameter is a library's object when a caller in this file passes one. */
function nameFromCallers(
  program: Program,
  { fn, index, name = "" }: Parameter,
  depth: number,
): string | undefined {
  const given = usesOfFunction(program, fn)
    .slice(0, 4)
    .flatMap((use) => (use.as === "callee" && program.argument(use.call, index, name)) || []);
  return given
    .map((value) => program.nameOf(value, depth))
    .find((found) => /^[^?#(]*\(\)$|^\$response$/.test(found));
}

function nameOfCall(program: Program, call: Call, depth: number): string {
  const callee = program.nameOf(call.callee, depth);
  const first = call.args[0]?.value;
  const specifier =
    /^(?:require|import|__import__|importlib\.import_module|module\.createRequire\(\))$/.test(
      callee,
    ) && program.literal(first);
  if (typeof specifier === "string") return moduleName(specifier);
  if (
    first &&
    /(?:^|\.)(?:promisify|partial)$|^#?_+(?:importDefault|importStar|toESM|interop\w+)$/.test(
      callee,
    )
  ) {
    return program.nameOf(first, depth);
  }
  if (first && callee === "@angular/core.inject") return `${program.nameOf(first, depth)}()`;
  if (callee.endsWith(".bind") && program.dialect.family === "js" && !callee.includes("()"))
    return callee.slice(0, -".bind".length);
  const fn = program.functionAt(call.callee);
  const made = fn && program.resultsOf(fn).map((result) => program.nameOf(result, depth));
  return made?.find((name) => /^[^?#].*\(\)$/.test(name)) ?? `${callee}()`;
}

function unbounded(program: Program, node: Node, depth: number): string {
  const expr = program.expr(node);
  const written = program.dialect.typing?.writtenType(node);
  const typed = written && nameOfInstance(program, written, depth);
  if (typed) return typed;
  if (expr.is === "import") return nameOfImport(program, expr.module, expr.path, "");
  if (expr.is === "results") return program.nameOf(expr.values[0] ?? node, depth);
  const binding = program.bindingOf(node);
  if (binding) {
    const names = program
      .definitions(node)
      .slice(0, 4)
      .map((write) => nameOfWrite(program, write, binding, depth));
    return names.find((name) => !/^[?#]/.test(name)) ?? names[0] ?? `?.${binding.name}`;
  }
  if (expr.is === "name") return expr.name;
  if (expr.is === "call") return nameOfCall(program, expr, depth);
  if (expr.is === "member") {
    const target = program.resolve(node);
    if (program.expr(target).is === "function") return `#${expr.key}`;
    const aliased = target !== program.dialect.unwrap(node) ? program.nameOf(target, depth) : "?";
    const key = expr.index ? program.literal(expr.index) : undefined;
    return aliased === "?"
      ? extended(program.nameOf(expr.object, depth), [typeof key === "string" ? key : expr.key])
      : aliased;
  }
  const options =
    expr.is === "choice"
      ? expr.options
      : expr.is === "operation" && expr.operator === "or"
        ? expr.operands
        : [];
  const names = options.map((option) => program.nameOf(option, depth));
  return names.find((name) => name.endsWith("()")) ?? names.find((name) => name !== "?") ?? "?";
}

export function qualifiedName(program: Program, node: Node, depth: number): string {
  const name = unbounded(program, node, depth + 1);
  return name.length > LONGEST_NAME ? `?${name.slice(name.lastIndexOf("."))}` : name;
}
