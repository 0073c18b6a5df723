import { writeFileSync } from "node:fs";
import { buildBinary } from "./build/bundle.ts";
import { documents } from "./build/documents.ts";
import { generate } from "./build/generate.ts";

process.chdir(import.meta.dirname);

if (process.argv[2] === "docs") {
  for (const [path, text] of Object.entries(documents())) writeFileSync(path, text);
} else {
  generate();
  await buildBinary("dist/notyet", Bun.resolveSync("@ast-grep/napi-linux-x64-gnu", import.meta.dirname));
}
