import { posix } from "node:path";

const OTHER_ENDINGS = [".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue", ".svelte"];
const TYPED_FIRST = [".ts", ".tsx", ".js", ...OTHER_ENDINGS];
const PLAIN_FIRST = [".js", ".ts", ".tsx", ...OTHER_ENDINGS];
const SOURCE_ENDINGS: Record<string, string[]> = {
  ".js": [".ts", ".tsx"],
  ".jsx": [".tsx", ".ts"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};

/** How an importer's tools complete a path. */
export interface Naming {
  /** tsc takes `a.ts` before `a.js`, and Node knows only the latter. */
  isTyped: boolean;
  suffixes: string[];
}

const named = (stem: string, endings: string[], { suffixes }: Naming): string[] =>
  endings.flatMap((ending) => [...suffixes, ""].map((suffix) => stem + suffix + ending));

const completed = (stem: string, naming: Naming): string[] =>
  named(stem, naming.isTyped ? TYPED_FIRST : PLAIN_FIRST, naming);

/** The files that a path may name, the likeliest first. Code comes before its declarations. */
export function fileNames(path: string, naming: Naming): string[] {
  const ending = posix.extname(path);
  const stem = path.slice(0, path.length - ending.length);
  const sources = SOURCE_ENDINGS[ending] ?? [];
  const code = naming.isTyped ? [...sources, ending] : [ending, ...sources];
  const declared = sources.length > 0 ? ending.replace(/jsx?/, "ts") : `${ending}.ts`;
  return [
    ...(ending ? named(stem, [...code, `.d${declared}`], naming) : []),
    ...completed(path, naming),
    path,
  ];
}

export const indexNames = (folder: string, naming: Naming): string[] =>
  completed(posix.join(folder, "index"), naming);

/** A path, and its twins in the folders that `rootDirs` merges with its own. */
export function inRootDirs(path: string, rootDirs: string[]): string[] {
  const [own] = rootDirs
    .filter((root) => root === "." || `${path}/`.startsWith(`${root}/`))
    .sort((a, b) => b.length - a.length);
  if (own === undefined) return [path];
  const rest = own === "." ? path : path.slice(own.length);
  return [path, ...rootDirs.filter((root) => root !== own).map((root) => posix.join(root, rest))];
}
