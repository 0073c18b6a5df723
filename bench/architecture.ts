// The import graph and a whole-repository check, beside dependency-cruiser, on published sources.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { wholeRepo } from "../src/change/scopes.ts";
import { FactStore } from "../src/graph/facts.ts";
import { fileOf, Graph } from "../src/graph/graph.ts";
import { Tree } from "../src/graph/tree.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { Store } from "../src/system/storage/store.ts";
import {
  commit,
  copySource,
  HEADING,
  MACHINE,
  medians,
  NOTYET,
  peer,
  row,
  run,
  SOURCES,
  scratchRepo,
} from "./support.ts";

const CONFIG =
  'architecture:\n  boundaries:\n    - noCycles: "src/**"\n    - { from: "src/**/internal/**", deny: ["src/*/index.ts"] }\n';
const forbidden = [
  { name: "cycles", from: {}, to: { circular: true } },
  { name: "deny", from: { path: "/internal/" }, to: { path: "^src/[^/]+/index.ts" } },
];

const root = scratchRepo();
for (const name of SOURCES) copySource(name, join(root, "src", name.replace(/\W/g, "")));
mkdirSync(join(root, ".claude"));
writeFileSync(join(root, ".claude/notyet.yaml"), CONFIG);
writeFileSync(
  join(root, ".dependency-cruiser.json"),
  JSON.stringify({ forbidden, options: { tsPreCompilationDeps: true } }),
);
commit(root);
const cruise = (...flags: string[]) => run(["node", peer(".bin/depcruise"), "src", ...flags], root);

const repo = findRepo(root);
const graph = new Graph(Tree.of(repo, wholeRepo(repo)), new FactStore(new Store(repo.gitDir)));
await graph.load(graph.tree.paths());
const ours = new Set(
  graph.tree.paths().flatMap((path) =>
    graph
      .edgesOf(path)
      .filter(fileOf)
      .map((edge) => `${path} > ${fileOf(edge)}`),
  ),
);
const modules: { source: string; dependencies: { resolved: string }[] }[] = JSON.parse(
  cruise("--output-type", "json").stdout,
).modules;
const theirs = new Set(
  modules.flatMap(({ source, dependencies }) =>
    dependencies
      .filter(({ resolved }) => graph.tree.has(resolved))
      .map(({ resolved }) => `${source} > ${resolved}`),
  ),
);
console.log(`${MACHINE}\n${ours.size} edges here, ${theirs.size} in dependency-cruiser`);
for (const edge of ours.difference(theirs)) console.log(`only here: ${edge}`);
for (const edge of theirs.difference(ours)) console.log(`only there: ${edge}`);

const check = (): number =>
  run([NOTYET, "check", "--all", "--gate", "architecture", "--format", "json"], root, {}, [1]).ms;
const cold = (): number => {
  rmSync(join(root, ".git/notyet"), { recursive: true, force: true });
  return check();
};
const [first = 0, warm = 0, cruiser = 0] = medians(3, cold, check, () => cruise().ms);
console.log(`\n${HEADING}`);
row("architecture, cold, beside dependency-cruiser", first, cruiser, 1 / 2);
row("architecture, warm, beside the same", warm, cruiser, 1 / 10);
