import { takeBaseline } from "../../change/baseline.ts";
import { presentCondition } from "../../change/goal.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { Store } from "../../system/storage/store.ts";
import { snapshotPolicy } from "./policy-snapshot.ts";
import type { Start } from "./record.ts";

export async function startNow(repo: Repo, store: Store, previous?: Start): Promise<Start> {
  const snapshot = await snapshotPolicy(repo, previous);
  const sealed = snapshot.holdsSecret ? Object.keys(snapshot.gateFiles) : [];
  return {
    ...snapshot,
    baseline: takeBaseline(repo, store, previous?.baseline, sealed),
    goal: presentCondition(store),
  };
}
