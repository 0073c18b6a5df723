import type { Policy } from "../config/policy.ts";
import { Failure } from "../model/failure.ts";
import { oneOf } from "./arguments.ts";

/** The app that was named, or all of them. */
export function chosenApps({ config }: Policy, given: string | undefined, mustBeOne: boolean): string[] {
  const names = Object.keys(config.apps);
  if (names.length === 0) throw new Failure("no-app", "the config has no `apps`");
  if (given === undefined && mustBeOne && names.length > 1)
    throw new Failure("usage", `name one of the apps: ${names.join(", ")}`);
  return given === undefined ? names : [oneOf("app", given, names)];
}
