import { writeFileSync } from "node:fs";
import { buildBinary, buildPortable } from "./build/bundle.ts";
import { documents } from "./build/documents.ts";
import { generate } from "./build/generate.ts";
import { release } from "./build/release.ts";
import { addonPackage, hostTarget } from "./build/targets.ts";

process.chdir(import.meta.dirname);

const [job = "host", ...targets] = process.argv.slice(2);

if (job === "docs") {
  for (const [path, text] of Object.entries(documents())) writeFileSync(path, text);
} else if (["portable", "host", "release"].includes(job)) {
  generate();
  const bundled = await buildPortable();
  if (job === "release") await release(bundled, targets);
  if (job === "host") {
    const target = hostTarget();
    await buildBinary({
      outfile: "dist/notyet",
      target,
      addon: Bun.resolveSync(addonPackage(target), import.meta.dirname),
    });
  }
} else {
  throw new Error(`unknown job ${job}; choose from host, portable, release, docs`);
}
