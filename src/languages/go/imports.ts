import type { ImportReader } from "../contract/imports.ts";
import { GoResolver } from "./resolve.ts";

const IMPORTS = /^import\s*(?:\([^)]*\)|.*)/gm;

export const goImports: ImportReader = {
  importsIn: (root) =>
    root.findAll({ kind: "import_spec" }).flatMap((spec) => {
      const path = spec.field("path");
      return path ? [{ specifier: path.text.slice(1, -1), ...path.span, names: [] }] : [];
    }),
  likelyImports: (text) =>
    (text.match(IMPORTS) ?? [])
      .flatMap((list) => list.match(/"[^"\n]+"/g) ?? [])
      .map((quoted) => ({ specifier: quoted.slice(1, -1), names: [] })),
  resolverFor(files) {
    const resolver = new GoResolver(files);
    return (from, specifier) => resolver.resolve(from, specifier);
  },
  asTargetGlob: (glob) => glob,
};
