import { VERSION } from "../../generated/version.ts";
import { describeFailure } from "../model/failure.ts";
import { plain } from "../report/plain.ts";
import { oneOf } from "./arguments.ts";
import { HELP, OVERVIEW } from "./help.ts";
import { EXIT, print, printError } from "./output.ts";

const COMMANDS = {
  init: () => import("./init.ts"),
  uninstall: () => import("./uninstall.ts"),
  doctor: () => import("./doctor.ts"),
  check: () => import("./check.ts"),
  verify: () => import("./verify.ts"),
  mutate: () => import("./mutate.ts"),
  run: () => import("./run-app.ts"),
  skill: () => import("./skill.ts"),
  review: () => import("./review.ts"),
  health: () => import("./health.ts"),
  new: () => import("./new.ts"),
  goal: () => import("./goal.ts"),
  rules: () => import("./rules.ts"),
  explain: () => import("./explain.ts"),
  hook: () => import("./hook.ts"),
} satisfies Record<string, () => Promise<{ run(args: string[]): Promise<number> }>>;

const NAMES = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];
const isHelpFlag = (word: string): boolean => word === "--help" || word === "-h";

async function dispatch([first, ...rest]: string[]): Promise<number> {
  if (first === undefined) {
    printError(OVERVIEW);
    return EXIT.incomplete;
  }
  if (first === "--version" || first === "-v") print(`notyet ${VERSION}`);
  else if (first === "help" || isHelpFlag(first))
    print(rest[0] ? (HELP[oneOf("command", rest[0], NAMES)] as string) : OVERVIEW);
  else {
    const name = oneOf("command", first, NAMES);
    if (!rest.some(isHelpFlag)) return (await COMMANDS[name]()).run(rest);
    print(HELP[name] as string);
  }
  return EXIT.pass;
}

export async function run(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    printError(`notyet: ${plain(describeFailure(error))}`);
    return EXIT.incomplete;
  }
}
