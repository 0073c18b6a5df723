import type { Change } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { digest } from "../system/digest.ts";
import { EXECUTABLE, indexedFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { status } from "../system/git/status.ts";
import { sha1 } from "../system/runtime.ts";
import { readEntry } from "./work-tree.ts";

/** An id for the content of each file in the work tree that git does not ignore. */
export type Contents = Map<string, string>;

export const blobIdOf = (bytes: Buffer): string =>
  sha1(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));

/**
 * A file that differs from the index gets the id that git would give it, so that staging or
 * committing changes nothing.
 */
export function contentsNow(repo: Repo): Contents {
  const { blobs, overlooked } = indexedFiles(repo);
  for (const path of [...status(repo.root).dirty, ...overlooked].filter(belongsToProject)) {
    const { id, bytes, isExecutable } = readEntry(repo, path);
    if (id === "absent") blobs.delete(path);
    else blobs.set(path, bytes ? blobIdOf(bytes) + (isExecutable ? EXECUTABLE : "") : id);
  }
  return blobs;
}

export function digestOf(contents: Contents, isInput: (path: string) => boolean): string {
  const lines = [...contents]
    .filter(([path]) => isInput(path) && belongsToProject(path))
    .map(([path, id]) => `${path}\0${id}`);
  return digest(lines.sort().join("\n"));
}

/** The contents as they were before a change. A file whose text is not at hand matches nothing. */
export function contentsBefore(now: Contents, change: Change): Contents {
  const before = new Map(now);
  const paths = change.allPaths ?? change.paths;
  for (const [path, content] of change.references[0]?.(paths) ?? []) {
    if (content.kind === "absent") before.delete(path);
    else if (content.kind !== "text") before.set(path, `unknown at ${change.start?.commit}`);
    else {
      const mode =
        content.text.startsWith("#!") && now.get(path)?.endsWith(EXECUTABLE) ? EXECUTABLE : "";
      const id = blobIdOf(Buffer.from(content.text)) + mode;
      // The same text in a changed file means that its mode or its line ends were others.
      before.set(path, id === now.get(path) ? `${id} before` : id);
    }
  }
  return before;
}
