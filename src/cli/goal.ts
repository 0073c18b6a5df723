import {
  conditionOf,
  endGoal,
  type Goal,
  presentCondition,
  readGoal,
  writeGoal,
} from "../change/goal.ts";
import { wholeRepo } from "../change/scopes.ts";
import { tryGoal } from "../gates/goal/index.ts";
import { Failure } from "../model/failure.ts";
import { regexWith } from "../model/regex.ts";
import { runStaticGates } from "../pipeline/static-gates.ts";
import { hideSecretsOfLine } from "../report/masker.ts";
import { plain } from "../report/plain.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { findRepo, pathInRepo, type Repo } from "../system/git/repo.ts";
import { runProgram } from "../system/processes/run-program.ts";
import { DAMAGED, Store } from "../system/storage/store.ts";
import { oneOf, parse } from "./arguments.ts";
import { EXIT, print, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";

const FUNCTION_WORD = regexWith("i")`
  \b(?:the|an?|is|are|be|should|must|to|of|in|with|without|until|every|no|and|that|than|sure|it
  |pass|passes|green|works?)\b
`;

/**
 * A sentence can begin with a program's name, as in "make the tests pass", so this is decided
 * before anything runs.
 */
function isProse(command: string): boolean {
  const isPlainWords = /^[\p{L}\d%,' ]+[.!]?$/u.test(command) && command.split(" ").length >= 3;
  return (
    isPlainWords &&
    FUNCTION_WORD.test(command) &&
    !/^(?:npm|pnpm|yarn|bun|deno|cargo|uv) /.test(command)
  );
}

async function set(
  repo: Repo,
  store: Store,
  command: string | undefined,
  health: boolean,
): Promise<number> {
  if (!command?.trim() && !health) throw new Failure("goal", "a goal needs a condition");
  hideSecretsOfLine(command ?? "");
  if (
    command &&
    (isProse(command) || runProgram("sh", ["-n", "-c", command], repo.root).status !== 0)
  )
    throw new Failure("goal", `\`${command}\` is not a shell command`);
  const goal: Goal = {
    command: command || undefined,
    health,
    cwd: pathInRepo(repo, process.cwd()) || ".",
  };
  progress("trying the condition once");
  const policy = await workingPolicy(repo);
  const checkWholeRepo = () => runStaticGates(wholeRepo(repo), policy, { repo });
  const ran = await tryGoal(goal, { repo, store }, checkWholeRepo);
  if (ran.is === "unchecked" && command)
    throw new Failure("goal", `the condition cannot be checked: ${ran.cause}`);
  const shown = command && maskSecrets(command);
  if (shown !== command) goal.shown = shown;
  if (presentCondition(store) !== conditionOf(goal)) endGoal(store, "cleared");
  writeGoal(store, goal);
  print(`Goal set: ${plain(conditionOf(goal))}.`);
  if (ran.is === "failed") print(`Not met yet: it ${ran.how}.`);
  else if (ran.is === "passed")
    print("It is met already, and ends at the next stop if it still is.");
  else print(`It cannot be met until this is mended: ${plain(ran.cause)}.`);
  return EXIT.pass;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(
    args,
    { health: { type: "boolean", default: false } },
    Infinity,
  );
  const [given, command, extra] = positionals;
  const action = given === undefined ? "show" : oneOf("action", given, ["set", "clear"]);
  if (action !== "set" && (command !== undefined || values.health))
    throw new Failure("usage", "only `goal set` takes a condition");
  if (extra !== undefined) throw new Failure("goal", "the condition must be one quoted shell line");
  const repo = findRepo(process.cwd());
  const store = new Store(repo.gitDir);
  if (action === "set") return set(repo, store, command, values.health);

  const goal = readGoal(store);
  if (action === "clear") endGoal(store, "cleared");
  if (goal === DAMAGED && action === "show")
    throw new Failure("goal", "the goal's record is damaged; set it again");
  if (!goal) print("No goal is set.");
  else if (action === "clear" || goal === DAMAGED) print("The goal is cleared.");
  else {
    const resting = goal.restsOn ? " It was handed over, and rests until files change." : "";
    print(`Goal: ${plain(conditionOf(goal))}.${resting}`);
  }
  return EXIT.pass;
}
