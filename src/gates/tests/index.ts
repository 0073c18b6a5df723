import { posix } from "node:path";
import { inputMatcher } from "../../config/globs.ts";
import { isSource } from "../../graph/graph.ts";
import { Tree } from "../../graph/tree.ts";
import { isTestFile } from "../../languages/index.ts";
import type { Reference } from "../../model/change.ts";
import { TooComplex } from "../../model/failure.ts";
import { regex } from "../../model/regex.ts";
import { type Suite, suitesOf, testsReaching } from "../../runners/index.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, merged } from "../findings.ts";
import type { RunningContext, RunResult } from "../gate.ts";
import { missedChange } from "./missed-change.ts";
import { type Touch, testsNotRun } from "./not-run.ts";
import { NoReport, Trials } from "./trials.ts";

const RUNNER_CONFIG = regex`
  (?:^|\/)(?:package\.json|pnpm-workspace\.yaml|(?:vite|vitest|jest)[\w.-]*\.\w+|\.mocharc[\w.]*
  |(?:pyproject|bunfig|\.?pytest)\.toml|setup\.cfg|(?:tox|\.?pytest)\.ini|conftest\.py|Makefile)$
`;

const inputsOf = ({ policy, change }: RunningContext, command: string): string[] =>
  change.paths.filter(inputMatcher(policy.config.commands[command]?.when));

/** A config may import a list of files, or name a set-up file. */
function isNamedByConfig(path: string, tree: Tree): boolean {
  const { name, ext } = posix.parse(path);
  const spellings = [`/${name}${ext}`, `/${name}"`, `/${name}'`];
  const configs = tree.paths().filter((one) => RUNNER_CONFIG.test(one) && isSource(one));
  return configs.some((config) => spellings.some((one) => tree.text(config)?.includes(one)));
}

/** How the change touches a suite: in its tests or its config, or in code that those import. */
async function touchOf(
  context: RunningContext,
  suite: Suite,
  tree: Tree,
): Promise<Touch | undefined> {
  const paths = inputsOf(context, suite.command);
  if (paths.some((path) => isTestFile(path) || RUNNER_CONFIG.test(path))) return "suite";
  if (paths.some((path) => isNamedByConfig(path, tree))) return "suite";
  const found = await testsReaching(paths.filter(isSource), suite, tree, context.run.store);
  const reaching = [...new Set([...found.values()].flat())];
  if (reaching.length === 0) return undefined;
  return paths.every(isSource) ? { sources: paths, reaching } : "suite";
}

function remarksOnUnknown(context: RunningContext, unknown: string[]): string[] {
  const { store } = context.run;
  return unknown.flatMap((name) => {
    const mark = `other-runners/${digest(`${name} ${context.policy.config.commands[name]?.run}`)}`;
    if (store.has(mark) || !inputsOf(context, name).some(isTestFile)) return [];
    store.markIfAble(mark);
    return (
      `notyet finds no test runner that it knows behind \`${name}\`, so it cannot tell which ` +
      "tests run there, or whether they notice a change."
    );
  });
}

function lostRunners({ policy }: RunningContext, before: Suite[], now: Suite[]): FileResult[] {
  if (policy.config.rules["tests-not-run"] === "off") return [];
  const lost = before.filter((old) => !now.some(({ command }) => command === old.command));
  return [...new Set(lost.map(({ command }) => command))].map((name) => {
    const cause = `\`${name}\` no longer leads to a test runner that notyet knows`;
    return { findings: [], unchecked: [{ gate: "commands", check: "tests-not-run", cause }] };
  });
}

export async function checkTests(
  context: RunningContext,
  baseline: Reference,
): Promise<RunResult | undefined> {
  const { change, policy, run } = context;
  const tree = Tree.of(run.repo, change);
  const found = suitesOf(policy, tree);
  const remarks = remarksOnUnknown(context, found.unknown);
  const trials = new Trials(context, tree, baseline);
  const oldSuites = suitesOf(policy, trials.before).suites;
  const linesOf = (all: Suite[], name: string): string =>
    JSON.stringify(all.filter(({ command }) => command === name));
  const touches = new Map<Suite, Touch>();
  for (const suite of found.suites) {
    const { command } = suite;
    // Such a command runs other tests with each change, and never the whole suite.
    if (policy.config.commands[command]?.run.includes("{files}")) continue;
    const isRewritten = linesOf(oldSuites, command) !== linesOf(found.suites, command);
    const touch = isRewritten ? "suite" : await touchOf(context, suite, tree);
    if (touch) touches.set(suite, touch);
  }
  const suites = [...touches.keys()];
  const results = lostRunners(context, oldSuites, found.suites);
  if (suites.length + results.length + remarks.length === 0) return undefined;

  const checks: Record<string, () => Promise<FileResult & { remark?: string }>> = {
    "tests-not-run": () => testsNotRun(trials, touches, found.suites, oldSuites),
    "tests-miss-change": () => missedChange(trials, suites),
  };
  for (const [rule, check] of Object.entries(checks)) {
    if (suites.length === 0 || policy.config.rules[rule] === "off") continue;
    try {
      const { remark, ...result } = await check();
      results.push(result);
      if (remark) remarks.push(remark);
    } catch (error) {
      if (!(error instanceof NoReport || error instanceof TooComplex)) throw error;
      const unchecked = [{ gate: "commands", check: rule, cause: error.message }];
      results.push({ findings: [], unchecked });
    }
  }
  return { ...merged(results), notes: { remarks } };
}
