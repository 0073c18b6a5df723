import type { Finding } from "../../model/finding.ts";
import type { FoundApp } from "./find-apps.ts";
import { withLimits } from "./limits.ts";
import { nestedPage } from "./nested-page.ts";
import { stepsForDraft, stepsForFaults } from "./next-steps.ts";
import { provideDatabase, runsMigration } from "./own-database.ts";
import type { Recipe } from "./recipe.ts";
import { type Bench, isClean, type Trial, tryApp } from "./trial.ts";

export interface Attempt {
  recipe: Recipe;
  /** Of the first page, and then of a nested one. */
  trials: Trial[];
  /** A `faulty` app is served, and what its pages get wrong may be its own fault. */
  verdict: "sound" | "faulty" | "failed";
}

/** What is to be written for an app. */
export interface Outcome {
  name: string;
  isProven: boolean;
  /** The app, and the services that it needs. */
  entries: Record<string, Recipe>;
  notes: string[];
  /** What went wrong, and what to try. */
  obstacles: string[];
  advice: string[];
  seconds: number;
}

const MIGRATING_SCRIPT =
  "its own scripts migrate or seed, which could reach your database, so they were not run";

const FATAL_RULES = ["app-crashed", "blank-page", "step-failed"];
/** A page that threw before it drew anything is reported for the error, not as blank. */
const EMPTY_OUTLINE = /^The page .*:\n\(empty\)$/m;

const firstStep = ({ run }: Trial): string => run?.flows[0]?.steps[0]?.text ?? "";

function isServed(recipe: Recipe, trial: Trial): boolean {
  if (!recipe.start) return isClean(trial);
  const path = firstStep(trial).split(" ").at(-1);
  const isFatal = ({ rule, message, detail = "" }: Finding): boolean =>
    FATAL_RULES.includes(rule) ||
    message.includes(`GET ${path} answered 5`) ||
    EMPTY_OUTLINE.test(detail);
  return path !== "" && !trial.faults.some(isFatal);
}

/** A page that is refused or missing was a wrong guess, which says nothing about the recipe. */
function wasRefused({ faults }: Trial, path: string): boolean {
  return faults.every(
    ({ message }) =>
      message.includes("the page answered 4") || message.includes(`GET ${path} answered 4`),
  );
}

async function attempt(
  name: string,
  given: Recipe,
  services: Outcome["entries"],
  bench: Bench,
): Promise<Attempt> {
  const tried = (recipe: Recipe): Promise<Trial> =>
    tryApp(name, { ...services, [name]: recipe }, bench);
  const first = await tried(given);
  if (!isServed(given, first)) return { recipe: given, trials: [first], verdict: "failed" };

  // Spelt out, the first page must stay a page. With no flow, an app may answer 404 there.
  const page = /^open: (.*)/.exec(firstStep(first))?.[1];
  const recipe = page ? { ...given, flows: { starts: [{ open: page }] } } : given;
  if (first.faults.length > 0) return { recipe, trials: [first], verdict: "faulty" };
  const path = given.start && isClean(first) ? await nestedPage(given, bench.repo) : undefined;
  if (!path) return { recipe, trials: [first], verdict: "sound" };

  const nested = [{ open: path }];
  const second = await tried({ ...given, flows: { nested } });
  const trials = [first, second];
  if (isClean(second))
    return { recipe: { ...recipe, flows: { ...recipe.flows, nested } }, trials, verdict: "sound" };
  return wasRefused(second, path)
    ? { recipe, trials: [first], verdict: "sound" }
    : { recipe, trials, verdict: "faulty" };
}

function obstaclesOf({ trials }: Attempt): string[] {
  return trials.flatMap(({ faults, unchecked }) => [
    ...faults.map(({ message }) => message),
    ...unchecked.map(({ cause }) => cause),
  ]);
}

/**
 * Tries an app's recipes until one is sound. Failing that, it takes the first that serves the app,
 * or drafts the best.
 */
export async function prove(
  app: FoundApp,
  takenNames: string[],
  bench: Bench,
  onAttempt: (attempt: Attempt) => void,
): Promise<Outcome> {
  const { keys, services, notes } = await provideDatabase(app, takenNames, bench);
  const recipes = app.recipes.map(({ cwd, when, build, ...rest }): Recipe => {
    return { cwd, when, needs: keys.needs, env: keys.env, build, setup: keys.setup, ...rest };
  });
  const harmless = recipes.filter((recipe) => !runsMigration(recipe, app.space));
  const attempts: Attempt[] = [];
  for (const recipe of harmless) {
    const made = await attempt(app.name, recipe, services, bench);
    attempts.push(made);
    onAttempt(made);
    // The other recipes have the same `setup`.
    const failedSetup = made.trials[0]?.faults.some(({ rule }) => rule === "app-setup-failed");
    if (made.verdict === "sound" || failedSetup) break;
  }

  const best =
    attempts.find(({ verdict }) => verdict === "sound") ??
    attempts.find(({ verdict }) => verdict === "faulty");
  const recipe = best
    ? withLimits(best.recipe, best.trials)
    : (harmless[0] ?? (recipes[0] as Recipe));
  const outcome = { name: app.name, entries: { ...services, [app.name]: recipe }, notes };
  if (best) {
    const advice = best.verdict === "faulty" ? stepsForFaults(app, best.trials) : [];
    return {
      ...outcome,
      isProven: true,
      obstacles: [],
      advice,
      seconds: best.trials.at(-1)?.seconds ?? 0,
    };
  }
  const obstacles = [
    ...attempts.slice(0, 1).flatMap(obstaclesOf),
    ...(harmless.length < recipes.length ? [MIGRATING_SCRIPT] : []),
  ];
  const trials = attempts.flatMap((made) => made.trials);
  return {
    ...outcome,
    isProven: false,
    obstacles,
    advice: stepsForDraft(app, trials, bench.patience),
    seconds: 0,
  };
}
