import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { blobIdOf, type Contents, contentsNow } from "../change/contents.ts";
import { readEntry } from "../change/work-tree.ts";
import type { ProjectFiles } from "../languages/contract/imports.ts";
import { type Change, type Content, type Reference, textOf } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { cached, once } from "../model/maps.ts";
import type { Repo } from "../system/git/repo.ts";

/** The whole project at one moment. */
export class Tree implements ProjectFiles {
  readonly root: string;
  /** The id of each file's content. */
  readonly ids: Map<string, string>;
  readonly read: (path: string) => Content;
  private readonly texts = new Map<string, string | undefined>();
  private readonly gone: Set<string>;

  constructor(
    root: string,
    ids: Map<string, string>,
    read: (path: string) => Content,
    gone: Iterable<string> = [],
  ) {
    this.root = root;
    this.ids = ids;
    this.read = read;
    this.gone = new Set(gone);
  }

  static of(repo: Repo, change: Pick<Change, "read" | "listing">): Tree {
    const ids = change.listing?.() ?? contentsNow(repo);
    for (const path of ids.keys())
      if (!belongsToProject(path) || path.startsWith(".claude/")) ids.delete(path);
    return new Tree(repo.root, ids, change.read);
  }

  /** The work tree, whose files have been listed already. */
  static ofWorkTree(repo: Repo, contents: Contents): Tree {
    return Tree.of(repo, {
      read: (path) => readEntry(repo, path).content(),
      listing: () => new Map(contents),
    });
  }

  /** This tree with these files as a reference has them. */
  rewound(paths: string[], reference: Reference): Tree {
    const oldContents = reference(paths.filter((path) => !path.startsWith(".claude/")));
    const ids = new Map(this.ids);
    for (const [path, content] of oldContents) {
      if (content.kind === "absent") ids.delete(path);
      else ids.set(path, blobIdOf(Buffer.from(textOf(content) ?? "")));
    }
    return new Tree(
      this.root,
      ids,
      (path) => oldContents.get(path) ?? this.read(path),
      paths.filter((path) => !ids.has(path)),
    );
  }

  readonly paths = once(() => [...this.ids.keys()].sort());

  readonly folders = once(() => {
    const folders = new Set(["."]);
    for (const path of this.ids.keys())
      for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder))
        folders.add(folder);
    return folders;
  });

  has(path: string): boolean {
    return this.ids.has(path);
  }

  hasIgnored(path: string): boolean {
    return !this.gone.has(path) && /\.\w+$/.test(path) && existsSync(join(this.root, path));
  }

  /** For manifests and configs, which are read many times. */
  text(path: string): string | undefined {
    return cached(this.texts, path, () =>
      this.has(path) || this.hasIgnored(path) ? textOf(this.read(path)) : undefined,
    );
  }
}
