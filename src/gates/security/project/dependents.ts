import { posix } from "node:path";
import * as v from "valibot";
import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, LANGUAGES, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { Failure } from "../../../model/failure.ts";
import { digest } from "../../../system/digest.ts";
import { allFiles, pathsBetween, status } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { takesShortcuts } from "../../../system/self.ts";
import { Store } from "../../../system/storage/store.ts";
import type { FileResult } from "../../findings.ts";
import { type Consulted, holdsWord } from "./consulted.ts";
import type { ProjectView } from "./view.ts";

const RECORD = "flows.json";

export interface CodeResult extends FileResult {
  consulted?: Consulted | undefined;
}

const Stored = v.object({
  key: v.string(),
  commit: v.nullable(v.string()),
  dirty: v.record(v.string(), v.string()),
  results: v.custom<Record<string, CodeResult>>(
    (value) => typeof value === "object" && value !== null,
  ),
});
type Stored = v.InferOutput<typeof Stored>;

const isManifest = (path: string): boolean =>
  LANGUAGES.some(({ files }) => files.manifest.test(path));

/** Whether a file can take part in a flow, or decide where an import leads. */
export const bearsOnFlows = (path: string): boolean =>
  (holdsCode(path) && !isTestFile(path)) || isManifest(path);

/**
 * The results of the files whose sinks depend on other files, each with what it rests on. A change
 * in one file is thereby traced to the sinks in others, with no reading of the rest.
 */
export class Dependents {
  /** The files whose result is not known for the project as it is now. */
  readonly stale = new Set<string>();
  private readonly repo: Repo;
  private readonly change: Change;
  private readonly store: Store;
  private readonly now: Stored;
  private readonly drift: string[] | undefined;
  private isChanged = false;

  constructor(repo: Repo, change: Change, key: string) {
    this.repo = repo;
    this.change = change;
    // Worktrees mostly hold the same files, so a new one starts from what the others know.
    this.store = new Store(repo.gitDir);
    const stores = [this.store, new Store(repo.commonDir)];
    const stored = takesShortcuts()
      ? stores.find((one) => one.has(RECORD))?.readIfSound(RECORD, Stored)
      : undefined;
    const { head, dirty } = change.workTree ?? status(repo.root);
    const ids = dirty
      .filter(bearsOnFlows)
      .map((path) => [path, digest(textOf(change.read(path)) ?? "\0")]);
    this.now = { key, commit: head, dirty: Object.fromEntries(ids), results: {} };
    this.drift = stored?.key === key ? this.driftSince(stored) : undefined;
    if (stored && this.drift) this.now.results = stored.results;
    this.isChanged = this.drift?.length !== 0 || stored?.commit !== head;
  }

  /** The files that differ from those that a record was made for. Undefined if git cannot tell. */
  private driftSince({ commit, dirty }: Stored): string[] | undefined {
    const { now } = this;
    const edited = Object.keys({ ...dirty, ...now.dirty }).filter(
      (path) => dirty[path] !== now.dirty[path],
    );
    try {
      const committed = pathsBetween(this.repo, commit, now.commit).filter(bearsOnFlows);
      return [...new Set([...edited, ...committed])];
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  async findStale(viewFor: (language: Language) => Promise<ProjectView>): Promise<void> {
    const drift = this.drift ?? allFiles(this.repo).filter(bearsOnFlows);
    for (const path of drift.filter(holdsCode)) this.stale.add(path);
    const known = Object.entries(this.now.results).filter(([path]) => !this.stale.has(path));
    if (known.length === 0 || drift.length === 0) return;
    const moved = new Set(drift);
    const texts = new Map(drift.map((path) => [path, textOf(this.change.read(path)) ?? ""]));
    const stems = drift.flatMap((path) => [
      posix.parse(path).name,
      posix.basename(posix.dirname(path)),
    ]);
    const movesImports = drift.some(isManifest);
    for (const [path, { consulted }] of known) {
      const { files = [], searches = [], imports = [] } = consulted ?? {};
      if (files.some((file) => moved.has(file))) {
        this.stale.add(path);
        continue;
      }
      const mentions = searches.flatMap((search) =>
        [...texts]
          .filter(([, text]) => holdsWord(text, search))
          .map(([file]) => ({ file, search })),
      );
      const doubted = imports.filter(
        ([, module, to]) => movesImports || (!to && stems.some((stem) => module.includes(stem))),
      );
      if (mentions.length + doubted.length === 0) continue;
      const view = await viewFor(languageOf(path) as Language);
      if (
        mentions.some(({ file, search }) => view.mayUse(file, search)) ||
        doubted.some(([from, module, to]) => view.fileOf(from, module) !== to)
      )
        this.stale.add(path);
    }
  }

  resultOf(path: string): CodeResult | undefined {
    return this.stale.has(path) || !Object.hasOwn(this.now.results, path)
      ? undefined
      : this.now.results[path];
  }

  /** With no result, or one that rests on nothing else, the file is no dependent. */
  note(path: string, result?: CodeResult): void {
    if (this.stale.delete(path)) this.isChanged = true;
    if (result?.consulted) this.now.results[path] = result;
    else delete this.now.results[path];
  }

  /** The files with something to report that rests on one of these. */
  restingOn(paths: string[]): string[] {
    const changed = new Set(paths);
    const movesImports = paths.some(isManifest);
    return Object.entries(this.now.results)
      .filter(([, { findings, unchecked }]) => findings.length + unchecked.length > 0)
      .filter(([path]) => !changed.has(path))
      .filter(
        ([, { consulted, findings }]) =>
          (movesImports &&
            findings.length > 0 &&
            paths.some((one) => /config/.test(one) && isManifest(one))) ||
          consulted?.files.some((file) => changed.has(file)),
      )
      .map(([path]) => path);
  }

  save(): void {
    if (this.isChanged && this.stale.size === 0 && takesShortcuts())
      this.store.writeIfAble(RECORD, this.now);
  }
}
