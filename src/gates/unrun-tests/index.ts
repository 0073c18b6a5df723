import { posix } from "node:path";
import { isGone } from "../../change/work-tree.ts";
import { globMatcher } from "../../config/globs.ts";
import type { Command, Config } from "../../config/schema.ts";
import { LANGUAGES, languageOf } from "../../languages/index.ts";
import type { Change } from "../../model/change.ts";
import { belongsToProject, CONFIG, isInside } from "../../model/layout.ts";
import { once } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";
import { plain } from "../../report/plain.ts";
import { allFiles } from "../../system/git/queries.ts";
import type { Repo } from "../../system/git/repo.ts";
import { launcherOf } from "../../system/launcher.ts";
import type { RunResult } from "../gate.ts";
import { textBehind } from "./command-text.ts";

/** Of the languages that notyet does not read, those whose commands `init` finds. */
const OTHER_SUITE = /(?:^|\/)tests\/[^/]+\.rs$/;
const OTHER_SOURCE = /\.rs$/;
const NOT_ITS_OWN = regex`
  (?:^|\/)(?:examples?|templates?|vendor|third_party|_*fixtures?_*|testdata|\.[^/]+)\/
`;
const TEST_NAME = /(?:^|[^a-z])(?:tests?|specs?|e2e|unit|integration|cov|coverage)(?![a-z])|Test/;
/** `test` as a program's task or in a script's name, and not as the folder that a linter reads. */
const TEST_LINE = regex`
  \b(?:cargo|make|just|task|rake|mvn|gradlew?|hatch|pdm|poe|nx)\b[^&|;\n]* (?:nex)?test
  |(?:^|[&|;\n]\s*|\b(?:node|tsx|bun|python3?|sh|bash|run) )(?=\S*[./])\S*tests?(?![a-z])
`;

function isSuite(path: string): boolean {
  const isNamedSo = languageOf(path)?.testSigns.suiteFile.test(path) ?? OTHER_SUITE.test(path);
  return isNamedSo && belongsToProject(path) && !NOT_ITS_OWN.test(path);
}

/** Tells which test files a command looks as if it runs. In doubt it runs them. */
export function testsRunBy(
  repo: Repo,
  name: string,
  command: Pick<Command, "run" | "cwd">,
): (path: string) => boolean {
  const text = once(() => textBehind(repo, command));
  const named = once(() => LANGUAGES.filter(({ testSigns }) => testSigns.runner.test(text())));
  const folder = posix.normalize(command.cwd).replace(/^\.$|\/$/, "");
  const isForAnyLanguage = once(
    () => TEST_LINE.test(text()) || (named().length === 0 && TEST_NAME.test(name)),
  );
  return (path) => {
    if (!isInside(path, folder) && !text().includes("..")) return false;
    const language = languageOf(path);
    return (language && named().includes(language)) || isForAnyLanguage();
  };
}

function testsRunUnder(repo: Repo, { commands }: Config): (path: string) => boolean {
  const runs = Object.entries(commands).map(([name, command]) => testsRunBy(repo, name, command));
  return (path) => runs.some((isRun) => isRun(path));
}

/** The project's test files that no command of the config runs. */
export function unrunTestsOf(repo: Repo, config: Config, files = allFiles(repo)): string[] {
  const ignores = globMatcher(config.ignore);
  const isRun = testsRunUnder(repo, config);
  return files
    .filter((path) => isSuite(path) && !ignores(path))
    .filter((path) => !isRun(path) && !isGone(repo, path))
    .sort();
}

export function adviceOn(repo: Repo, [first = "", ...others]: string[]): string {
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return plain(
    `Not run: ${first}${more}. \`${launcherOf(repo)} init\` adds the commands that it finds; ` +
      `or add one under \`commands\` in ${CONFIG}.`,
  );
}

export function noteUnrunTests(
  repo: Repo,
  config: Config,
  changed: string[],
  change: Change,
): RunResult | undefined {
  const isCode = (path: string): boolean =>
    (languageOf(path) !== undefined || OTHER_SOURCE.test(path)) && !path.startsWith(".claude/");
  // Listing the project takes a call of git, which a change that a test command covers is spared.
  const isUntested = !changed.filter(isCode).every(testsRunUnder(repo, config));
  const unrun = isUntested ? unrunTestsOf(repo, config, change.files?.()) : [];
  if (unrun.length === 0) return undefined;
  const caveat = "the checks passed, but the project has tests that no command runs.";
  return { findings: [], unchecked: [], notes: { caveat, remarks: [adviceOn(repo, unrun)] } };
}
