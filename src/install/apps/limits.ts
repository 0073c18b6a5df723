import * as v from "valibot";
import { App } from "../../config/flows.ts";
import type { Recipe } from "./recipe.ts";
import type { Trial } from "./trial.ts";

/** A stop runs the project's commands meanwhile, and its caches may be cold. */
const HEADROOM = 3;
const ROUNDING = 30;
/** What an `open` step gets by itself. */
const OPEN_SECONDS = 30;

/** A limit for something that took so long, where the usual one is too tight. */
function limitFor(seconds: number, usual: number): number | undefined {
  const wanted = Math.ceil((seconds * HEADROOM) / ROUNDING) * ROUNDING;
  return wanted > usual ? wanted : undefined;
}

/** The recipe with limits that fit the slowest of its trials. */
export function withLimits(recipe: Recipe, trials: Pick<Trial, "run" | "seconds">[]): Recipe {
  const usual = v.parse(App, {});
  const times = trials.map(({ run, seconds }) => {
    const { build = 0, start = 0 } = run?.seconds ?? {};
    return { build, start, pages: seconds - build - start };
  });
  const slowest = (part: "build" | "start" | "pages"): number =>
    Math.max(...times.map((time) => time[part]));
  const { flows, ...rest } = recipe;
  const timeout = limitFor(slowest("pages"), OPEN_SECONDS);
  const limited = (step: object): object =>
    "open" in step && timeout ? { ...step, timeout } : step;
  return {
    ...rest,
    timeout: limitFor(slowest("start"), usual.timeout),
    buildTimeout: limitFor(slowest("build"), usual.buildTimeout),
    flows:
      flows &&
      Object.fromEntries(Object.entries(flows).map(([name, steps]) => [name, steps.map(limited)])),
  };
}
