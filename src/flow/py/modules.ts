import { ANY_NAME, type Export } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";

/** Every name at a module's top level can be imported, so only `import *` needs listing. */
export function exportsOf({ root }: Program): Export[] {
  const stars = /import\s*\*/.test(root.text) ? root.findAll({ kind: "wildcard_import" }) : [];
  return stars.map(({ parent }) => ({
    name: ANY_NAME,
    module: parent?.field("module_name")?.text ?? "",
    path: [],
  }));
}

export const submodule = (module: string, name: string): string =>
  module.replace(/(?<!\.)$/, ".") + name;
