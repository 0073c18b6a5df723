import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gitBytes } from "./process.ts";
import type { Repo } from "./repo.ts";

/** A text with an earlier edit taken back. Where later edits overlap it, they go too. */
export function withoutEdit(repo: Repo, text: string, before: string, after: string): string {
  const folder = mkdtempSync(join(repo.gitDir, "notyet-merge-"));
  try {
    const versions = { text, after, before };
    for (const [name, version] of Object.entries(versions))
      writeFileSync(join(folder, name), version);
    const files = Object.keys(versions).map((name) => join(folder, name));
    return gitBytes(repo.root, ["merge-file", "--stdout", "--theirs", ...files]).toString();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
