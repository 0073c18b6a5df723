import type { ImportReader } from "../contract/imports.ts";
import { JavaResolver } from "./resolve.ts";

const IMPORT = /^\s*import\s+(?:static\s+)?([\w.*]+)/gm;

export const javaImports: ImportReader = {
  importsIn: (root) =>
    root
      .findAll({ kind: "import_declaration" })
      .flatMap(({ children: [name, star] }) =>
        name ? [{ specifier: star ? `${name.text}.*` : name.text, ...name.span, names: [] }] : [],
      ),
  likelyImports: (text) =>
    [...text.matchAll(IMPORT)].map(([, specifier = ""]) => ({ specifier, names: [] })),
  resolverFor(files) {
    const resolver = new JavaResolver(files);
    return (from, specifier) => resolver.resolve(from, specifier);
  },
  // A package is written with dots, and matched with slashes.
  asTargetGlob: (glob) =>
    /^\w+(?:\.(?:\w+|\*\*?))+$/.test(glob) ? glob.replaceAll(".", "/") : glob,
};
