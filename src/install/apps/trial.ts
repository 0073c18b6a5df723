import * as v from "valibot";
import { wholeRepo } from "../../change/scopes.ts";
import { App } from "../../config/flows.ts";
import type { Policy } from "../../config/policy.ts";
import { runApps } from "../../gates/runtime/index.ts";
import type { AppRun } from "../../model/app-run.ts";
import type { Finding, Unchecked } from "../../model/finding.ts";
import type { Repo } from "../../system/git/repo.ts";
import { Store } from "../../system/storage/store.ts";
import type { Recipe } from "./recipe.ts";

/** Where recipes are tried. */
export interface Bench {
  repo: Repo;
  policy: Policy;
  /** Seconds for which an app may be silent before it is given up. */
  patience: number;
  progress(line: string): void;
}

export interface Trial {
  run: AppRun | undefined;
  faults: Finding[];
  unchecked: Unchecked[];
  seconds: number;
}

/** Runs one of these entries, with those that it needs and nothing of the project's own config. */
export async function tryApp(
  name: string,
  entries: Record<string, Recipe>,
  bench: Bench,
): Promise<Trial> {
  const { repo, policy, patience, progress } = bench;
  const patient = (recipe: Recipe): App => {
    const app = v.parse(App, recipe);
    return { ...app, timeout: patience, buildTimeout: Math.max(patience, app.buildTimeout) };
  };
  const apps = Object.fromEntries(
    Object.entries(entries).map(([key, recipe]) => [key, patient(recipe)]),
  );
  const alone = { ...policy, ignores: () => true, config: { ...policy.config, apps } };
  const place = { repo, store: new Store(repo.gitDir), changed: [], leftOpen: [], progress };
  const started = Date.now();
  const result = await runApps(alone, alone, wholeRepo(repo), place, {
    apps: [name],
    isPatient: true,
  });
  return {
    run: result.apps.find((run) => run.name === name),
    faults: result.findings.filter(({ severity, isKnown }) => severity === "block" || isKnown),
    unchecked: result.unchecked,
    seconds: (Date.now() - started) / 1000,
  };
}

export const isClean = ({ faults, unchecked }: Trial): boolean =>
  faults.length + unchecked.length === 0;
