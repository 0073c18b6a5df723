// Freezes what a release stores: bun tests/released/freeze.ts PROGRAM tests/released/NUMBER
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { SCRATCH } from "../support/scratch.ts";
import { emptyProject, SCENES, STATE } from "./scenes.ts";

const [program, folder] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });

for (const [scene, play] of Object.entries(SCENES)) {
  const project = emptyProject(resolve(program));
  const cleanUp = play(project);
  const files = {};
  for (const name of readdirSync(project.path(STATE), { recursive: true }).sort()) {
    const path = `${STATE}/${name}`;
    if (!statSync(project.path(path)).isFile() || name.endsWith(".log")) continue;
    const text = project.read(path).replaceAll(project.root, "{{root}}");
    files[name] = name.endsWith(".json") ? JSON.parse(text) : text;
  }
  const frozen = JSON.stringify({ frozenAt: Date.now(), files }, null, 2);
  writeFileSync(join(folder, `${scene}.json`), `${frozen}\n`);
  cleanUp?.();
}
rmSync(SCRATCH, { recursive: true, force: true });
