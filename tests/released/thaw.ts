import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../support/builds.ts";
import { emptyProject, SCENES, STATE } from "./scenes.ts";

const TIMES = new Set(["at", "takenAt"]);

/** A release's records, as if it had only just written them. */
export function frozenFiles(scene) {
  const text = readFileSync(join(import.meta.dirname, "1", `${scene}.json`), "utf8");
  const age = Date.now() - JSON.parse(text).frozenAt;
  return JSON.parse(text, (key, value) => (TIMES.has(key) ? value + age : value)).files;
}

/** The repository as the release left it. `edit` may change the records first. */
export function thaw(scene, edit = () => {}) {
  // With a program that does nothing, the scene only makes its files and commits.
  const project = emptyProject("true");
  SCENES[scene](project);
  project.build = BUILD;
  const files = frozenFiles(scene);
  edit(files);
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    project.write({ [`${STATE}/${name}`]: text.replaceAll("{{root}}", project.root) });
  }
  return project;
}
