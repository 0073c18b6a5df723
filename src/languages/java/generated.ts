import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { isFolder } from "../../system/storage/files.ts";
import type { ProjectFiles } from "../contract/imports.ts";

const BUILD_FILE = /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/;
const OUTPUTS = ["target/generated-sources", "target/generated-test-sources", "build/generated"];

function sourcesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? sourcesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

/** The files that Maven or Gradle has generated, which git does not list. */
export function generatedSources(files: ProjectFiles): string[] {
  return files
    .paths()
    .filter((path) => BUILD_FILE.test(path))
    .flatMap((path) => OUTPUTS.map((output) => join(files.root, posix.dirname(path), output)))
    .filter(isFolder)
    .flatMap(sourcesUnder);
}
