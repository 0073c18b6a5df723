import { rmSync } from "node:fs";
import { join } from "node:path";
import { EVIDENCE } from "../../model/layout.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import { writeAtomically } from "../../system/storage/files.ts";

/** A name that is safe in a path, and differs wherever the text does. */
export function fileNameOf(text: string): string {
  const plain = text
    .replace(/[^\w-]+/g, "-")
    .replace(/^-+|-+$/g, "")
    .slice(0, 60);
  return plain === text ? plain : `${plain || "page"}-${digest(text).slice(0, 6)}`;
}

/**
 * Writes a file of evidence, and gives its path from the repository's root. The folder ignores
 * itself.
 */
export function keep(repo: Repo, name: string, data: string | Uint8Array): string {
  writeAtomically(join(repo.root, EVIDENCE, ".gitignore"), "*\n", 0o644);
  writeAtomically(join(repo.root, EVIDENCE, name), data, 0o644);
  return `${EVIDENCE}/${name}`;
}

export function dropEvidence(repo: Repo, app: string): void {
  rmSync(join(repo.root, EVIDENCE, app), { recursive: true, force: true });
}
