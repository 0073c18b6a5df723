import { posix } from "node:path";
import * as v from "valibot";
import { isTestFile, LANGUAGES } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { Failure } from "../../../model/failure.ts";
import { digest } from "../../../system/digest.ts";
import { allFiles, pathsBetween, status } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { takesShortcuts } from "../../../system/self.ts";
import { Store } from "../../../system/storage/store.ts";
import type { FileResult } from "../../findings.ts";
import { type Consulted, combined, holdsWord } from "./consulted.ts";
import type { ProjectView } from "./view.ts";

const RECORD = "flows.json";

export interface CodeResult extends FileResult {
  consulted?: Consulted | undefined;
}

interface Entry {
  consulted: Consulted;
  /** Unset once something that it rested on has changed. */
  result?: FileResult;
}

const Stored = v.object({
  key: v.string(),
  commit: v.nullable(v.string()),
  dirty: v.record(v.string(), v.string()),
  entries: v.custom<[string, Entry][]>(Array.isArray),
});
type Stored = v.InferOutput<typeof Stored>;
type Moment = Pick<Stored, "commit" | "dirty">;

const isManifest = (path: string): boolean =>
  LANGUAGES.some(({ files }) => files.manifest.test(path));

/** Whether a file can take part in a flow, or decide where an import leads. */
export const bearsOnFlows = (path: string): boolean =>
  (holdsCode(path) && !isTestFile(path)) || isManifest(path);

/** The files that differ between two moments. Undefined if git cannot tell. */
function driftBetween(repo: Repo, then: Moment, now: Moment): string[] | undefined {
  const edited = Object.keys({ ...then.dirty, ...now.dirty }).filter(
    (path) => then.dirty[path] !== now.dirty[path],
  );
  try {
    return [
      ...new Set([...edited, ...pathsBetween(repo, then.commit, now.commit).filter(bearsOnFlows)]),
    ];
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/**
 * The record of the files whose sinks depend on other files, each with what it rests on. It leads
 * from a change in one file to the sinks in others, with no reading of the rest.
 */
export class Dependents {
  /** The files of which the record knows nothing as they are now. At first, that is all. */
  readonly unknown: Set<string>;
  /** The files that changed since the record was written. */
  readonly drift: string[];
  private readonly change: Change;
  private readonly store: Store;
  private readonly now: Omit<Stored, "entries">;
  private readonly entries: Map<string, Entry>;
  private isChanged: boolean;

  constructor(repo: Repo, change: Change, key: string) {
    this.change = change;
    this.store = new Store(repo.gitDir);
    // Worktrees mostly hold the same files, so a new one starts from what the first knows.
    const source = [this.store, new Store(repo.commonDir)].find((one) => one.has(RECORD));
    const stored = takesShortcuts() ? source?.readIfSound(RECORD, Stored) : undefined;
    const { head, dirty } = change.workTree ?? status(repo.root);
    const ids = dirty
      .filter(bearsOnFlows)
      .map((path) => [path, digest(textOf(change.read(path)) ?? "\0")]);
    this.now = { key, commit: head, dirty: Object.fromEntries(ids) };
    const drift = stored?.key === key ? driftBetween(repo, stored, this.now) : undefined;
    this.drift = drift ?? [];
    this.entries = new Map(drift && stored?.entries);
    this.unknown = new Set((drift ?? allFiles(repo).filter(bearsOnFlows)).filter(holdsCode));
    for (const path of this.unknown) this.entries.delete(path);
    this.isChanged = drift?.length !== 0 || stored?.commit !== head;
  }

  /**
   * The dependents that rest on one of these files, each with the files from which it may now go
   * other ways than recorded.
   */
  async restingOn(
    paths: string[],
    viewFor: (path: string) => Promise<ProjectView>,
  ): Promise<Map<string, string[]>> {
    const found = new Map<string, string[]>();
    if (this.entries.size === 0) return found;
    const changed = new Set(paths);
    const texts = paths
      .filter(holdsCode)
      .map((path) => [path, textOf(this.change.read(path)) ?? ""] as const);
    const stems = paths.flatMap((path) => [
      posix.parse(path).name,
      posix.basename(posix.dirname(path)),
    ]);
    const movesImports = paths.some(isManifest);
    for (const [path, { consulted }] of paths.length > 0 ? this.entries : []) {
      const moved = consulted.files.filter((file) => changed.has(file));
      for (const search of consulted.searches)
        for (const [file, text] of texts) {
          if (
            search.users.includes(file) ||
            !holdsWord(text, search) ||
            !(await viewFor(path)).mayUse(file, search)
          )
            continue;
          search.users.push(file);
          moved.push(file);
        }
      for (const [from, module, to] of consulted.imports) {
        const isDoubted = movesImports || (!to && stems.some((stem) => module.includes(stem)));
        if (isDoubted && ((await viewFor(path)).fileOf(from, module) ?? null) !== to)
          moved.push(from);
      }
      moved.push(
        ...consulted.searches.flatMap(({ users }) => users.filter((file) => changed.has(file))),
      );
      if (moved.length > 0) found.set(path, [...new Set(moved)]);
    }
    return found;
  }

  entryOf(path: string): Entry | undefined {
    return this.entries.get(path);
  }

  /** With no result, or one that rests on nothing else, the file is no dependent. */
  note(path: string, { consulted, ...result }: CodeResult = { findings: [], unchecked: [] }): void {
    if (this.unknown.delete(path) || this.entries.has(path)) this.isChanged = true;
    if (consulted) this.entries.set(path, { consulted, result });
    else this.entries.delete(path);
  }

  /** For a scan that followed only some of a file's flows. */
  notePart(path: string, consulted: Consulted | undefined): void {
    const entry = this.entries.get(path);
    if (entry) this.entries.set(path, { consulted: combined(entry.consulted, consulted) });
  }

  save(): void {
    if (this.isChanged && this.unknown.size === 0 && takesShortcuts())
      this.store.writeIfAble(RECORD, { ...this.now, entries: [...this.entries] });
    this.isChanged &&= this.unknown.size > 0;
  }
}
