import { commitReference } from "../../../change/baseline.ts";
import { isTestFile, LANGUAGES } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { cached, once } from "../../../model/maps.ts";
import { digest } from "../../../system/digest.ts";
import { allFiles } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { status } from "../../../system/git/status.ts";
import { takesShortcuts } from "../../../system/self.ts";
import type { FileResult } from "../../findings.ts";
import { isTemplate } from "../templates/names.ts";
import { type Consulted, combined } from "./consulted.ts";
import { type Entry, FlowRecords, type Stored } from "./flow-records.ts";
import { MentionMemory } from "./mentions.ts";

export interface CodeResult extends FileResult {
  consulted?: Consulted | undefined;
}

export const isManifest = (path: string): boolean =>
  LANGUAGES.some(({ files }) => files.manifest.test(path));

/** Whether a file can take part in a flow, or decide where an import leads. */
export const bearsOnFlows = (path: string): boolean =>
  ((holdsCode(path) || isTemplate(path)) && !isTestFile(path)) || isManifest(path);

/** The changed files by which an import may lead elsewhere, although its own file is as it was. */
export const reroutersOf = ({ paths, read, references }: Change): string[] =>
  paths.filter(
    (path) =>
      references.length > 0 &&
      bearsOnFlows(path) &&
      (isManifest(path) || read(path).kind === "absent"),
  );

/**
 * The record of the files whose sinks depend on other files, each with what it rests on. It leads
 * from a change in one file to the sinks in others, with no reading of the rest.
 */
export class Dependents {
  /** The files of which the record knows nothing as they are now. At first, that is all. */
  readonly unknown: Set<string>;
  /** The files that changed since the record was written. */
  readonly drift: string[];
  readonly mentions: () => MentionMemory;
  /** What the drifted files held then, where the change's own baseline does not tell. */
  readonly recordedTexts: () => Map<string, string>;
  private readonly change: Change;
  private readonly records: FlowRecords;
  private readonly now: Omit<Stored, "entries" | "mentions">;
  private readonly entries: Map<string, Entry>;
  private readonly texts = new Map<string, string>();
  private isChanged: boolean;

  constructor(repo: Repo, change: Change, key: string) {
    this.change = change;
    const { head, dirty } = change.workTree ?? status(repo.root);
    const ids = dirty.filter(bearsOnFlows).map((path) => [path, this.idOf(path)]);
    this.now = { key, commit: head, dirty: Object.fromEntries(ids) };
    this.records = new FlowRecords(repo, key);
    const { stored, drift } = this.records.nearestTo(this.now, bearsOnFlows) ?? {};
    this.drift = drift ?? [];
    const changed = change.references.length > 0 ? (change.allPaths ?? change.paths) : [];
    this.mentions = once(() => new MentionMemory(stored?.mentions ?? [], this.drift, changed));
    this.recordedTexts = () => {
      const isTold = (path: string): boolean => stored?.commit === head && changed.includes(path);
      const isAsThen = (path: string): boolean => stored?.dirty[path] === this.idOf(path);
      const paths = this.drift.filter((path) => !isTold(path) && !isAsThen(path));
      const contents =
        paths.length > 0 ? commitReference(repo, stored?.commit ?? null)(paths) : undefined;
      return new Map(paths.map((path) => [path, textOf(contents?.get(path)) ?? ""]));
    };
    this.entries = new Map(stored?.entries);
    this.unknown = new Set(
      (drift ?? allFiles(repo).filter(bearsOnFlows)).filter(
        (path) => holdsCode(path) && !this.entries.has(path),
      ),
    );
    const drifted = new Set(drift);
    for (const entry of this.entries.values())
      if (Object.keys(entry.consulted.files).some((path) => drifted.has(path))) delete entry.result;
    this.isChanged = drift?.length !== 0 || stored?.commit !== head || this.records.hasLeapt;
  }

  private idOf(path: string): string {
    return digest(textOf(this.change.read(path)) ?? "\0");
  }

  all(): [string, Entry][] {
    return [...this.entries];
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
  notePart(path: string, later: Consulted | undefined): void {
    const entry = this.entries.get(path);
    const textNow = (file: string): string =>
      cached(this.texts, file, () => textOf(this.change.read(file)) ?? "");
    if (entry)
      this.entries.set(path, {
        consulted: combined(
          entry.consulted,
          later,
          textNow,
          new Set(this.drift),
          this.drift.includes(path),
        ),
      });
  }

  save(): void {
    if (this.isChanged && this.unknown.size === 0 && takesShortcuts())
      this.records.write({
        ...this.now,
        entries: [...this.entries],
        mentions: this.mentions().stored(),
      });
    this.isChanged &&= this.unknown.size > 0;
  }
}
