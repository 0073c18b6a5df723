import * as v from "valibot";
import { Failure } from "../../../model/failure.ts";
import { pathsBetween } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { takesShortcuts } from "../../../system/self.ts";
import { Store } from "../../../system/storage/store.ts";
import type { FileResult } from "../../findings.ts";
import type { Consulted } from "./consulted.ts";
import type { StoredMentions } from "./mentions.ts";

const LATEST = "flows.json";
/** The record from before the last leap, for those who switch between two branches. */
const SPARE = "flows-spare.json";
/** Catching up with so many files may take as long as a scan of all. */
const LEAP = 20;

export interface Entry {
  consulted: Consulted;
  /** Unset once something that it rested on has changed. */
  result?: FileResult;
}

const Stored = v.object({
  key: v.string(),
  commit: v.nullable(v.string()),
  dirty: v.record(v.string(), v.string()),
  entries: v.custom<[string, Entry][]>(Array.isArray),
  mentions: v.optional(v.custom<StoredMentions>(Array.isArray), []),
});
export type Stored = v.InferOutput<typeof Stored>;
type Moment = Pick<Stored, "commit" | "dirty">;

interface Start {
  stored: Stored;
  /** The files that changed since it was written. */
  drift: string[];
}

/** The files that differ between two moments. Undefined if git cannot tell. */
function driftBetween(repo: Repo, then: Moment, now: Moment): string[] | undefined {
  const edited = Object.keys({ ...then.dirty, ...now.dirty }).filter(
    (path) => then.dirty[path] !== now.dirty[path],
  );
  try {
    return [...new Set([...edited, ...pathsBetween(repo, then.commit, now.commit)])];
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The stored records of a project's flows, of one build and config, which `key` stands for. */
export class FlowRecords {
  private readonly repo: Repo;
  private readonly key: string;
  private leftBehind: Stored | undefined;

  constructor(repo: Repo, key: string) {
    this.repo = repo;
    this.key = key;
  }

  /** Worktrees mostly hold the same files, so a new one starts from what the first knows. */
  private read(name: string): Stored | undefined {
    const source = [this.repo.gitDir, this.repo.commonDir]
      .map((folder) => new Store(folder))
      .find((one) => one.has(name));
    const stored = takesShortcuts() ? source?.readIfSound(name, Stored) : undefined;
    return stored?.key === this.key ? stored : undefined;
  }

  /** What one file's last scan rested on, however old that is. */
  lastConsulted(path: string): Consulted | undefined {
    return this.read(LATEST)?.entries.find(([one]) => one === path)?.[1].consulted;
  }

  /** The record that has least to catch up with, counted in the files for which `matters` holds. */
  nearestTo(now: Moment, matters: (path: string) => boolean): Start | undefined {
    const startFrom = (name: string): Start | undefined => {
      const stored = this.read(name);
      const drift = stored && driftBetween(this.repo, stored, now)?.filter(matters);
      return stored && drift && { stored, drift };
    };
    const latest = startFrom(LATEST);
    if (!latest || latest.drift.length < LEAP) return latest;
    // The scan alters the record that it starts from.
    this.leftBehind = structuredClone(latest.stored);
    const spare = startFrom(SPARE);
    return spare && spare.drift.length < latest.drift.length ? spare : latest;
  }

  /** Whether the latest record is far from the project, even if the spare one fits it. */
  get hasLeapt(): boolean {
    return !!this.leftBehind;
  }

  write(record: Stored): void {
    const store = new Store(this.repo.gitDir);
    if (this.leftBehind) store.writeIfAble(SPARE, this.leftBehind);
    this.leftBehind = undefined;
    store.writeIfAble(LATEST, record);
  }
}
