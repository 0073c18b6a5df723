import type { Change, OpenFinding } from "../model/change.ts";
import type { Repo } from "../system/git/repo.ts";
import type { Store } from "../system/storage/store.ts";

/** What the gates that run the project's own code need to know. */
export interface RunContext {
  repo: Repo;
  store: Store;
  /** The changed files, deleted ones included. */
  changed: string[];
  leftOpen: OpenFinding[];
  /** The change, where a failure that its baseline has too only warns. */
  baseline?: Change | undefined;
  /** When the turn began. */
  turnStart?: number | undefined;
  deadline?: number | undefined;
  /** Ends the scripts that run under it. Its reason says why, in a clause. */
  signal?: AbortSignal | undefined;
  progress?: ((line: string) => void) | undefined;
}
