import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Tree } from "../../src/graph/tree.ts";
import { suitesOf } from "../../src/runners/index.ts";
import { scratchFolder } from "../../src/system/storage/scratch.ts";

/** Writes the files into a new folder, and finds the suites behind one command there. */
export function suitesIn(run, files = {}) {
  const root = scratchFolder("suite");
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const tree = new Tree(root, new Map(Object.keys(files).map((path) => [path, path])), (path) => ({
    kind: "text",
    text: files[path] ?? "",
  }));
  const config = { commands: { check: { run, cwd: ".", env: {} } } };
  return { root, tree, write, ...suitesOf({ config }, tree) };
}
