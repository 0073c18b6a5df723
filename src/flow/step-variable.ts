import type { Node } from "../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import { ITEM, KEYS, type Path, type Write } from "./dialect.ts";
import { nameOfImport } from "./qualify.ts";
import { modelNameFlag, settleByName } from "./sources.ts";
import { Passed, type Step } from "./step.ts";
import { followParameter, followUses } from "./step-parameter.ts";
import { isClosedByHost } from "./step-schema.ts";
import { isAboutOrigin } from "./url-shape.ts";
import { mutationsOf, usesOfBinding } from "./uses.ts";

const UPPER_CASE = /^_*[A-Z][A-Z\d_]+$/;
const ASSET =
  /\.(?:svg|png|jpe?g|gif|webp|avif|ico|css|scss|sass|less|html?|md|txt|json|sql|ya?ml|glsl)(?:\?\w+)?$|\?(?:raw|url|inline)$/;
const ENVIRONMENT = /(?:^|\.)(?:env|environ)(?:\.|$)/;
/** Holders whose content is read as `.value` in a script and bare in a template. */
const VUE_REF = /^(?:vue\.)?(?:ref|shallowRef|computed)$/;

function isNamedConstant(root: string, path: Path): boolean {
  const keys = [...root.split("."), ...path];
  return keys.some((key) => UPPER_CASE.test(key)) && !ENVIRONMENT.test(keys.join("."));
}

export function stepGlobal(step: Step, node: Node, name: string): void {
  if (settleByName(step, node, name, step.path)) return;
  // Another script on the page, or the bundler, defines it: that is an import in all but form.
  if (isNamedConstant(name, []) && name !== "JSON" && name !== "URL") return;
  const isModel = modelNameFlag(name, step.path) !== 0;
  step.found(isModel ? "model" : "dynamic", node, isModel ? "model reply" : `\`${name}\``);
}

/** Settles a write that comes from an import or a framework, naming the place where it is read. */
function settleOutsider(step: Step, { from, type }: Write, read: Node, name: string): boolean {
  const { program, path } = step;
  if (from.is === "import") {
    const root = nameOfImport(from.module, from.path, name);
    return (
      settleByName(step, read, root, path) ||
      (program.dialect.family === "js" && ASSET.test(from.module)) ||
      isNamedConstant(root, path) ||
      UPPER_CASE.test(name)
    );
  }
  if (from.is !== "parameter") return false;
  const role = program.roleOf(from);
  if (
    (role === "$parsed" || role === "$model") &&
    type &&
    program.dialect.isClosedType(program, type, path)
  )
    return true;
  const whole = [...from.path, ...path];
  const field =
    whole[whole.findIndex((key) => /^(?:query|body|params|valid\(\))$/.test(key)) + 1 || Infinity];
  if (role && !step.lens.seek && isClosedByHost(program, from.fn, field)) return true;
  return role !== undefined && settleByName(step, read, role, whole);
}

function isVueRef(step: Step, binding: Binding): boolean {
  const from = binding.writes[0]?.from;
  const call = from?.is === "value" ? step.program.call(from.node) : undefined;
  return call !== undefined && VUE_REF.test(step.program.nameOf(call.callee));
}

export function followBinding(step: Step, binding: Binding, read: Node, passed: number): void {
  const { program, frame } = step;
  const path = step.path[0] === "value" && isVueRef(step, binding) ? step.path.slice(1) : step.path;
  const writes = program.reaching.writesAt(binding, read);
  for (const write of writes) {
    if (writes.length > 1 && step.isChecked(read, write.at)) continue;
    if (!settleOutsider(step, write, read, binding.name))
      step.followIn(frame, { write, name: binding.name }, path, passed);
  }
  const isField = program.dialect.kinds.class.has(binding.scope.kind);
  if (isField && writes.length === 0)
    step.followIn(frame, { write: unknownWrite(read), name: binding.name }, path, passed);
  if (mutationsOf(program, binding).length > 0)
    step.followIn(frame, { mutated: binding }, path, passed);
}

const unknownWrite = (at: Node): Write => ({
  at,
  from: { is: "unknown" },
  into: [],
  timing: "entry",
});

/** For `const [text, setText] = useState()`: the setter that belongs to a write of `text`. */
function stateSetter(step: Step, { from, at }: Write): Binding | undefined {
  const call =
    from.is === "value" && from.path[0] === "0" ? step.program.call(from.node) : undefined;
  if (!call || !/(?:^|\.)(?:useState|createSignal)$/.test(step.program.nameOf(call.callee)))
    return undefined;
  const setter = at.field("name")?.children[1];
  return setter && step.program.bindingOf(setter);
}

export function stepWrite(step: Step, write: Write, name: string): void {
  const { program, path } = step;
  const { from, type } = write;
  const ownPath = from.is === "parameter" ? [...from.path, ...path] : path;
  const passed =
    type && !step.lens.seek && program.dialect.isClosedType(program, type, ownPath)
      ? Passed.closedType
      : 0;
  if (from.is === "value") {
    const named = from.path.length > 0 ? modelNameFlag(from.path.at(-1) as string, path) : 0;
    step.follow(from.node, [...from.path, ...path], passed | named);
    const setter = stateSetter(step, write);
    if (setter)
      followUses(step, usesOfBinding(program, setter), {
        index: 0,
        path: [...from.path.slice(1), ...path],
        setter: true,
        at: write.at,
        name,
      });
  } else if (passed) return;
  else if (from.is === "parameter") followParameter(step, from, name);
  else step.found("dynamic", write.at, `\`${name}\``);
}

const isAnyKey = (key: string): boolean => key === ITEM || key.endsWith(")") || /^\d+$/.test(key);
const NOT_THE_ORIGIN = /^(?:searchParams|search|pathname|hash)$/;

export function stepMutations(step: Step, binding: Binding): void {
  const { path } = step;
  const isRef = isVueRef(step, binding);
  for (const write of mutationsOf(step.program, binding)) {
    const into = isRef && write.into[0] === "value" ? write.into.slice(1) : write.into;
    const meets = into.every((key, at) => {
      const wanted = path[at];
      return wanted === undefined || wanted === key || isAnyKey(wanted) || key === ITEM;
    });
    if (!meets || write.from.is !== "value" || (path[0] === KEYS && into.length > 0)) continue;
    if (
      isAboutOrigin(step.lens.danger) &&
      NOT_THE_ORIGIN.test(into[0] ?? "") &&
      path[0] !== into[0]
    )
      continue;
    step.follow(write.from.node, path.slice(into.length));
  }
}
