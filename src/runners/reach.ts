import { posix } from "node:path";
import { globMatcher } from "../config/globs.ts";
import { FactStore } from "../graph/facts.ts";
import { fileOf, Graph, isSource } from "../graph/graph.ts";
import type { Tree } from "../graph/tree.ts";
import { foldersUp } from "../languages/folders-up.ts";
import { cached } from "../model/maps.ts";
import type { Store } from "../system/storage/store.ts";
import { RUNNERS } from "./runners.ts";
import type { Suite } from "./suite.ts";
import { valuesOf } from "./words.ts";

/** The files that a suite collects, as far as its line and the runner's usual names tell. */
export function testFilesOf(suite: Suite, tree: Tree): string[] {
  const isUnittest = suite.runner === "unittest";
  const starts = isUnittest ? valuesOf(suite.flags, /^(?:-s|--start-directory)$/) : [];
  const named = [...(suite.paths ?? []), ...(suite.globs ?? []), ...starts]
    .map((path) => posix.normalize(path.split("::")[0] ?? ""))
    .flatMap((path) => (isUnittest ? [path, `${path.replaceAll(".", "/")}{,.py}`] : [path]));
  const isNamed = globMatcher(named);
  const takesAll = named.length === 0 || named.some((path) => /^\.\/?$/.test(path));
  const takesParts = /^(?:vitest|jest|bun)$/.test(suite.runner);
  const prefix = suite.cwd === "." ? "" : `${suite.cwd}/`;
  return tree.paths().filter((full) => {
    if (!full.startsWith(prefix) || !isSource(full)) return false;
    const path = full.slice(prefix.length);
    if (named.includes(path)) return true;
    if (!RUNNERS[suite.runner].testFile.test(path)) return false;
    return takesAll || isNamed(path) || (takesParts && named.some((part) => path.includes(part)));
  });
}

/** Python also runs the packages around a module, and pytest the conftest files above a test. */
function loadedWith(path: string, tree: Tree, isTest: boolean): string[] {
  if (!path.endsWith(".py")) return [];
  const names = isTest ? ["__init__.py", "conftest.py"] : ["__init__.py"];
  return foldersUp(posix.dirname(path))
    .flatMap((folder) => names.map((name) => posix.join(folder, name)))
    .filter((other) => other !== path && tree.has(other));
}

async function importersFrom(tests: Set<string>, tree: Tree, store: Store) {
  const facts = new FactStore(store);
  const graph = new Graph(tree, facts);
  const importers = new Map<string, string[]>();
  const reached = new Set(tests);
  await graph.load([...tests]);
  for (const path of reached) {
    await graph.load([path]);
    const imported = graph.edgesOf(path).flatMap((edge) => fileOf(edge) ?? []);
    for (const target of [...imported, ...loadedWith(path, tree, tests.has(path))]) {
      cached(importers, target, () => []).push(path);
      reached.add(target);
    }
  }
  facts.save(tree);
  return importers;
}

/** For each file, the suite's test files that import it, directly or not, the nearest first. */
export async function testsReaching(
  files: string[],
  suite: Suite,
  tree: Tree,
  store: Store,
): Promise<Map<string, string[]>> {
  const tests = new Set(files.length > 0 ? testFilesOf(suite, tree) : []);
  const importers = await importersFrom(tests, tree, store);
  const reaching = (file: string): string[] => {
    const stem = posix.parse(file).name;
    const isNamesake = (path: string): number => Number(posix.basename(path).includes(stem));
    const found = new Set([file]);
    for (const path of found) {
      const next = (importers.get(path) ?? []).toSorted((a, b) => isNamesake(b) - isNamesake(a));
      for (const importer of next) found.add(importer);
    }
    return [...found].filter((path) => path !== file && tests.has(path));
  };
  return new Map(files.map((file) => [file, reaching(file)]));
}
