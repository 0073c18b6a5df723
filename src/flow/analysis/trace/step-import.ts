import { regex } from "../../../model/regex.ts";
import { ANY_NAME, DEFAULT, type Export, type Path, WHOLE } from "../../ir/dialect.ts";
import { offersAllNames, type Program } from "../../ir/program.ts";
import { nameOfImport } from "../../ir/qualify.ts";
import { type Context, Passed, type Step } from "../contract.ts";
import { summaryOf, valuesOf } from "../summary/summary.ts";
import type { ValueOf } from "../summary/value.ts";
import { isDeclared } from "../summary/variables.ts";
import { declaredInPackage } from "../types/declarations.ts";
import { plainKey } from "./keys.ts";
import { modelNameFlag, settleByName } from "./sources.ts";

const UPPER_CASE = /^_*[A-Z][A-Z\d_]+$/;
const ASSET = regex`
  \/.*\.(?:svg|png|jpe?g|gif|webp|avif|ico|css|scss|sass|less|html?|md|txt|json|sql|ya?ml|glsl)
  (?:\?\w+)?$|\?(?:raw|url|inline)$
`;
const ENVIRONMENT = /(?:^|\.)(?:env|environ)(?:\.|$)/;
const IMPORTED: Partial<Context> = {
  frame: undefined,
  guard: undefined,
  passed: Passed.imported | Passed.otherRun,
};

/** Of code that cannot be read, only the name tells. */
function isNamedConstant(root: string, path: Path): boolean {
  const keys = [...root.split("."), ...path];
  return keys.some((key) => UPPER_CASE.test(key)) && !ENVIRONMENT.test(keys.join("."));
}

/** Follows names into the project's modules. Each method is false where nothing has the name. */
class Lookup {
  private readonly step: Step;
  private readonly visited = new Set<string>();

  constructor(step: Step) {
    this.step = step;
  }

  inModule(from: Program, module: string, path: Path, ifItHolds?: RegExp): boolean {
    const { project } = this.step.analysis;
    if (from.dialect.typing) return this.inPackage(from, module, path);
    const program = project.imported(from, module, ifItHolds);
    if (program && program !== from && this.inProgram(program, path)) return true;
    const [name, ...rest] = path;
    const inner =
      !ifItHolds && name && /^\w+$/.test(name) && from.dialect.submodule?.(module, name);
    return !!inner && (!!program || project.owns(from, inner)) && this.inModule(from, inner, rest);
  }

  private inPackage(from: Program, module: string, [name, ...rest]: Path): boolean {
    const [declared] = name ? declaredInPackage(this.step.analysis, from, module, name) : [];
    return !!name && !!declared && this.inTopLevel(declared.program, name, rest);
  }

  inStars(program: Program, path: Path): boolean {
    const stars = program.exports().filter(({ name }) => name === ANY_NAME);
    // An index file may pass on a hundred others, of which one has the name.
    const word = /^\w+$/.exec(plainKey(path[0] ?? ""))?.[0];
    const sign = word ? new RegExp(`\\b${word}\\b|(?:export|import) \\*`) : undefined;
    return stars.some((one) => "module" in one && this.inModule(program, one.module, path, sign));
  }

  private inProgram(program: Program, path: Path): boolean {
    const [key, ...rest] = path;
    const visit = `${program.path}\0${path.join(".")}`;
    if (this.visited.has(visit)) return false;
    this.visited.add(visit);
    const name = plainKey(key ?? WHOLE);
    this.step.analysis.visited.addName(program, name);
    const named = (wanted: string): Export[] =>
      program.exports().filter((one) => one.name === wanted);
    const own =
      name === ANY_NAME ? program.exports().filter((one) => one.name !== WHOLE) : named(name);
    if (own.length > 0) return own.filter((one) => this.inExport(program, one, rest)).length > 0;
    const whole = named(WHOLE).filter((one) =>
      this.inExport(program, one, name === DEFAULT ? rest : path),
    );
    if (whole.length > 0 || key === undefined) return whole.length > 0;
    if (name === DEFAULT) return this.inProgram(program, rest);
    return this.inTopLevel(program, name, rest) || this.inStars(program, path);
  }

  private inTopLevel(program: Program, name: string, rest: Path): boolean {
    const binding = offersAllNames(program) && program.bindings.topLevel(name);
    if (!binding) return false;
    const [{ from } = {}, another] = binding.writes;
    if (
      from?.is === "import" &&
      !another &&
      this.inModule(program, from.module, [...from.path, ...rest])
    )
      return true;
    const summary = summaryOf(program, program.root);
    const value = binding.writes.every((write) => isDeclared(write, program))
      ? summary.variables.initialOf(binding)
      : summary.variables.sharedAtEnd(binding, summary.end);
    this.step.follow(value, rest, { ...IMPORTED, at: summary.end });
    return true;
  }

  private inExport(program: Program, one: Export, rest: Path): boolean {
    if ("module" in one) return this.inModule(program, one.module, [...one.path, ...rest]);
    const summary = summaryOf(program, program.ownerOf(one.node));
    const binding =
      program.dialect.kinds.name.has(one.node.kind) || one.node.kind.endsWith("identifier")
        ? program.bindings.of(one.node)
        : undefined;
    const values =
      binding && !binding.scope.parent
        ? [
            summaryOf(program, program.root).variables.sharedAtEnd(
              binding,
              summaryOf(program, program.root).end,
            ),
          ]
        : valuesOf(program, one.node).map(({ value }) => value);
    const at =
      binding && !binding.scope.parent ? summaryOf(program, program.root).end : summary.end;
    for (const value of values) this.step.follow(value, rest, { ...IMPORTED, at });
    return true;
  }
}

export function stepImport(
  step: Step,
  { module, path: own, name, isDefault }: ValueOf<"import">,
): void {
  const { program, path } = step;
  const root = nameOfImport(program, module, own, name);
  if (settleByName(step, root, path) || (ASSET.test(module) && !step.lens.findsShapes)) return;
  if (
    new Lookup(step).inModule(program, module, [...(isDefault ? [DEFAULT] : []), ...own, ...path])
  )
    return;
  if (step.lens.findsShapes || !(isNamedConstant(root, path) || UPPER_CASE.test(name)))
    step.found("dynamic", `\`${name || module}\``);
}

export function stepGlobal(step: Step, name: string): void {
  const { program, path } = step;
  if (settleByName(step, name, path)) return;
  if (program.dialect.submodule && new Lookup(step).inStars(program, [name, ...path])) return;
  // Another script on the page, or the bundler, defines it: that is an import in all but form.
  if (!step.lens.findsShapes && isNamedConstant(name, []) && name !== "JSON" && name !== "URL")
    return;
  if (modelNameFlag(name, path)) step.found("model", "model reply", "$model");
  else
    step.found(
      "dynamic",
      `\`${[name, ...(name === "process" ? path.slice(0, 2) : [])].join(".")}\``,
    );
}
