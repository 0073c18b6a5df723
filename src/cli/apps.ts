import { isOnlyNeeded } from "../config/flows.ts";
import type { Policy } from "../config/policy.ts";
import { Failure } from "../model/failure.ts";
import { oneOf } from "./arguments.ts";

/** The app that was named, or all of them. */
export function chosenApps(
  { config }: Policy,
  given: string | undefined,
  mustBeOne: boolean,
): string[] {
  const names = Object.keys(config.apps);
  if (names.length === 0) throw new Failure("no-app", "the config has no `apps`");
  if (given !== undefined) return [oneOf("app", given, names)];
  const own = names.filter((name) => !isOnlyNeeded(config.apps, name));
  if (mustBeOne && own.length > 1)
    throw new Failure("usage", `name one of the apps: ${own.join(", ")}`);
  return mustBeOne ? own : names;
}
