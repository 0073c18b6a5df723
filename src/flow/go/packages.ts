import type { Node } from "../../syntax/node.ts";
import type { Expr, Path } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { stringValue } from "./expressions.ts";

const BUILT_IN = new Set(
  `any append bool byte cap clear close comparable copy delete error float32 float64 int int8 int16
  int32 int64 len make max min new panic print println recover rune string uint uint8 uint16 uint32
  uint64 uintptr`.split(/\s+/),
);

const withoutVersion = (module: string): string => module.replace(/[/.]v\d+$/, "");

/** The name that a package most likely gives itself, as `openai` for `…/go-openai`. */
const usualName = (module: string): string =>
  withoutVersion(module)
    .replace(/.*\//, "")
    .replace(/(?:-sdk)?[-.]go$/, "")
    .replace(/.*-/, "");

const moduleOf = (spec: Node): string => stringValue(spec.field("path")) ?? "";

export const importedName = (spec: Node): string =>
  spec.field("name")?.text ?? usualName(moduleOf(spec));

function importsOf({ root }: Program): Map<string, string> {
  const specs = root.children
    .filter(({ kind }) => kind === "import_declaration")
    .flatMap((node) => node.findAll({ kind: "import_spec" }));
  return new Map(specs.map((spec) => [importedName(spec), moduleOf(spec)]));
}

/** It is a package, or else another file of the own package declares it. */
export function freeName(program: Program, { text }: Node): Expr | undefined {
  const module = program.shared(importsOf).get(text);
  if (module) return { is: "import", module, path: [] };
  return BUILT_IN.has(text) ? undefined : { is: "import", module: ".", path: [text] };
}

/** The standard library goes by its paths, and any other package by its usual name. */
export function nameOfImport(module: string, path: Path): string {
  if (module === ".") return `#${path.join(".")}`;
  return [/^[^/]*\./.test(module) ? usualName(module) : withoutVersion(module), ...path].join(".");
}
