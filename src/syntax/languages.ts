import type { Grammar } from "./scanner.ts";

export type Family = "js" | "py";

export interface Language {
  family: Family;
  /** The first grammar that parses a file without errors is used. */
  grammars: Grammar[];
}

// The TSX grammar also reads the type annotations that Flow puts into .js files.
export const JAVASCRIPT: Language = { family: "js", grammars: ["javascript", "tsx"] };
export const TYPESCRIPT: Language = { family: "js", grammars: ["typescript"] };
export const TSX: Language = { family: "js", grammars: ["tsx"] };
const PYTHON: Language = { family: "py", grammars: ["python"] };

const BY_EXTENSION = new Map<string, Language>([
  ["js", JAVASCRIPT],
  ["jsx", JAVASCRIPT],
  ["mjs", JAVASCRIPT],
  ["cjs", JAVASCRIPT],
  ["ts", TYPESCRIPT],
  ["mts", TYPESCRIPT],
  ["cts", TYPESCRIPT],
  ["tsx", TSX],
  ["py", PYTHON],
  ["pyw", PYTHON],
]);

export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|fixtures?|spec|e2e|cypress|testdata|test-d)\//;
const TEST_NAME =
  /[._-](test|spec)\.\w+$|\.(cy|stories|e2e|fixtures?|test-d)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$/;
/** In a file-routed app a folder named `test` is a page that the public can open. */
const ROUTE =
  /(^|\/)(app\/(.*\/)?(route|page|layout)\.[jt]sx?|pages\/api\/.*|routes\/(.*\/)?\+[\w.]+)$/;

export function isTestFile(path: string): boolean {
  if (!/test|spec|mock|fixture|e2e|cy|stories/.test(path)) return false;
  if (TEST_NAME.test(path)) return true;
  const routeStart = ROUTE.exec(path)?.index;
  return TEST_FOLDER.test(routeStart === undefined ? path : path.slice(0, routeStart + 1));
}
