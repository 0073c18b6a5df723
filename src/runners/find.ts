import { posix } from "node:path";
import type { Policy } from "../config/policy.ts";
import type { Tree } from "../graph/tree.ts";
import { RUNNERS } from "./runners.ts";
import type { Script } from "./script.ts";
import { scriptsBehind } from "./scripts.ts";
import type { Runner, Suite } from "./suite.ts";
import { type SimpleCommand, simpleCommands } from "./words.ts";
import { unwrapped } from "./wrappers.ts";

type Found = Omit<Suite, "command">;

const DEEPEST_SCRIPT = 8;
const LOOKS_LIKE_TESTS = /(?<![a-z])(?:tests?|specs?|rspec|phpunit|ava|tap|jasmine|tox|nox)\b/i;
/** What only a running shell can tell. */
const COMPUTED = /\$\(|`/;

/** A word after an option that is not known to take a value is a path if the project has it. */
function sortArguments(args: string[], runner: Runner, isPath: (word: string) => boolean) {
  const sorted: { flags: string[]; paths: string[] } = { flags: [], paths: [] };
  for (const [at, word] of args.entries()) {
    if (word === "--" || word === "{files}") continue;
    const before = args[at - 1] ?? "";
    const followsOption = /^--?[^-=][^=]*$/.test(before);
    const isValue = followsOption && (runner.valued.test(before) || !isPath(word));
    sorted[word.startsWith("-") || isValue ? "flags" : "paths"].push(word);
  }
  return sorted;
}

function suiteAt(tree: Tree, cwd: string, command: SimpleCommand, given: Suite["env"]) {
  const { launcher, words, env } = unwrapped(command.words, given);
  const isPath = (word: string): boolean => {
    const path = posix.join(cwd, word.split("::")[0] ?? "").replace(/\/$/, "");
    return word.includes("*") || tree.has(path) || tree.folders().has(path);
  };
  for (const runner of Object.values(RUNNERS)) {
    const found = runner.recognize(words);
    if (!found) continue;
    const { flags, paths } = sortArguments(found.args, runner, isPath);
    return {
      runner: runner.name,
      cwd,
      program: [...launcher, ...found.program],
      flags,
      env,
      paths: paths.filter((path) => !command.globs.includes(path)),
      globs: paths.filter((path) => command.globs.includes(path)),
      home: tree.root,
    } satisfies Found;
  }
  return undefined;
}

function suitesIn(tree: Tree, script: Script, given: Suite["env"], depth: number): Found[] {
  if (depth > DEEPEST_SCRIPT) return [];
  let [cwd, exported] = [script.cwd, given];
  const text = script.text.replace(/^.*$/gm, (line) => (COMPUTED.test(line) ? "" : line));
  return simpleCommands(text, given).flatMap((command): Found[] => {
    const [first, ...rest] = command.words;
    if (first === "cd") cwd = posix.join(cwd, rest[0] ?? ".").replace(/\/$/, "");
    if (first === "export") exported = unwrapped(rest, exported).env;
    const suite = suiteAt(tree, cwd, command, exported);
    if (suite) return [suite];
    const { launcher, words, env } = unwrapped(command.words, exported);
    return scriptsBehind(tree, cwd, words)
      .flatMap((inner) => suitesIn(tree, inner, env, depth + 1))
      .map((inner) => ({ ...inner, program: [...launcher, ...inner.program] }));
  });
}

/** `unknown` names the commands that look like tests and have another runner. */
export function suitesOf({ config }: Policy, tree: Tree): { suites: Suite[]; unknown: string[] } {
  const suites = new Map<string, Suite>();
  const unknown: string[] = [];
  for (const [command, { run, cwd, env }] of Object.entries(config.commands)) {
    let found: Found[] = [];
    try {
      const folder = posix.normalize(cwd).replace(/\/$/, "");
      found = suitesIn(tree, { cwd: folder, text: run }, env, 0);
    } catch {
      // A line that cannot be split into words has no runner that could be found.
    }
    found = found.filter((suite) => tree.folders().has(suite.cwd));
    if (found.length === 0 && LOOKS_LIKE_TESTS.test(`${command} ${run}`)) unknown.push(command);
    for (const suite of found) {
      const key = JSON.stringify(suite);
      if (!suites.has(key)) suites.set(key, { command, ...suite });
    }
  }
  return { suites: [...suites.values()], unknown };
}
