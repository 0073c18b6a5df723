import { regex, regexWith } from "../../model/regex.ts";
import { programName } from "../../runners/words.ts";
import type { Step } from "./shell-paths.ts";

/** What a script does to check the project. */
export interface Checking {
  /** A step is heeded when its failure always fails the whole. */
  steps: (Step & { isHeeded: boolean })[];
  /** The kinds of check without whose success it cannot pass. */
  certain: string[];
  canFail: boolean;
}

const RUNS_TESTS = regex`
  \b(?:vitest|jest|mocha|ava|pytest|tox|nox|unittest|playwright test|cypress run
  |gotestsum|mvn[wd]?\b[^&;|]* (?:test|verify|package|install)|gradlew?\b[^&;|]*[ :](?:test|check|build)
  |(?:bun|deno|go|cargo) test|(?:node|tsx)\b[^&;|]*--test)\b
  |\b(?:manage\.py|django-admin|dotnet|mix|swift) test\b|\b(?:rspec|phpunit)\b
`;

const RUNS_LINTER = regex`
  \b(?:eslint|biome (?:ci|check|lint)|oxlint|ruff check|ruff\b(?! format)|flake8|pylint|clippy
  |golangci-lint run|staticcheck|go vet|(?:next|deno) lint)\b|\b(?:xo|stylelint|prek run|pre-commit run)\b
`;

const RUNS_TYPE_CHECK = regex`
  \b(?:tsc|vue-tsc|svelte-check|mypy|pyright|deno check|tsgo|basedpyright|(?:ty|pyrefly|astro) check)\b
`;

const TOOLS: Record<string, RegExp> = {
  tests: RUNS_TESTS,
  lint: RUNS_LINTER,
  "type check": RUNS_TYPE_CHECK,
};
/** A script that could not be found is known by its name. */
const SCRIPT_NAMES: Record<string, RegExp> = {
  tests: /^test/,
  lint: /^lint/,
  "type check": /^(?:type-?check|check-types|types)/,
};
const RUNS_SCRIPTS = /^(?:npm|pnpm|yarn|bun|make|turbo|just|nx|lerna|task|hatch|pdm|poe)$/;
const INSTALLS =
  /\b(?:npm|pnpm|yarn|pip3?|pipx|uv|uv tool|bun|cargo|poetry|go|apt|apt-get|brew) (?:install|add|i|ci|sync)\b/;
const CHORE = regex`
  ^(?:rm|rimraf|mkdir|cp|mv|ln|touch|chmod|cat|tee|ls|find|sed|awk|tr|cut|head|tail|sort|sleep|kill
  |pkill|git|docker|docker-compose|curl|wget|tar|dirname|pwd|date|which|type|hash|command|grep|shift)$
`;
const NAMED_AS_CHECK = /(?<![a-z])(?:test|verif|valid)| build(?: |$)|(?:check|lint)s?(?![a-z])/;
const SWALLOWS = regexWith("g")`
  --exit-zero|--noCheck
  |--passWithNoTests|--no-error-on-unmatched|--no-strict|--strict false
  |-D(?:maven\.test\.failure\.ignore|testFailureIgnore)(?!=false)|--fail-never|--issues-exit-code[= ]0
`;
const NARROWS = regexWith("g")`
  (?:^|\s)(?:-[tkgm](?=\s)|--(?:testNamePattern|test-name-pattern|test-skip-pattern|testPath\w+
  |grep(?:-invert)?|ignore(?:-glob|-pattern)?|deselect|exclude|onlyChanged|changed|lf|last-failed
  |collect-only|co|help|version|listTests|list|dry-run|no-cov|bail=0)\b)(?:[= ]\s*(?:"[^"]*"|'[^']*'|[^\s-]\S*))?
  |\s-D(?:skip(?:Tests|ITs)|(?:maven\.test|checkstyle|pmd|spotbugs|jacoco)\.skip)\b(?!=false)
  |\s-D(?:test|it\.test|groups|excludedGroups)=\S+
  |\s(?<=gradlew?\b.*)(?:(?:-x|--exclude-task) \S*(?:[tT]est|[cC]heck|pmd|spotbugs)\w*|--tests[= ]\S+)
  |\s(?<=\b(?:go test|gotestsum)\b.*)--?(?:short\b(?!=false)|(?:run|skip)[= ]\S+)
`;
const LIMITS = regexWith("g")`
  --(cov-fail-under|fail-under|lines|branches|functions|statements|test-coverage-\w+
  |coverage\.thresholds\.\w+|max-warnings)[= ](\d+)
`;
export const BUILD_OUTPUT = regex`
  node_modules|\b(?:dist|build|out|coverage|vendor|generated|_generated|gen|venv|tmp|temp
  |migrations|storybook-static|playwright-report|test-results|public|target)\b
  |\.(?:next|nuxt|output|svelte-kit|astro|turbo|cache|git|claude|tox)\b|\.(?:d\.ts|min\.js)$
  |Defaults|^default
`;

export function isChore({ text, words: [program] }: Step): boolean {
  if (/^docker\b.* (?:run|exec) /.test(text)) return false;
  return CHORE.test(programName(program)) || INSTALLS.test(text);
}

export function kindsOf(step: Step): string[] {
  if (isChore(step)) return [];
  const names = RUNS_SCRIPTS.test(programName(step.words[0])) ? step.words.slice(1) : [];
  return Object.keys(TOOLS).filter(
    (kind) => TOOLS[kind]?.test(step.text) || names.some((name) => SCRIPT_NAMES[kind]?.test(name)),
  );
}

/** For command lines that no shell reads. */
export const checkingOf = (lines: string[]): Checking => ({
  steps: lines.map((text) => ({ text, words: text.split(/\s+/), cwd: ".", isHeeded: true })),
  certain: [],
  canFail: true,
});

const NO_FILTER = /\bpython3? -m | -m(?= (?:pytest|unittest))|(?<=\bnx .*) -t /g;

function added(before: string, after: string, pattern: RegExp): string[] {
  const found = (command: string): string[] =>
    (command.replace(NO_FILTER, "").match(pattern) ?? []).map((text) => text.trim());
  const oldMatches = found(before);
  return found(after).filter(
    (text) => oldMatches.indexOf(text) < 0 || !oldMatches.splice(oldMatches.indexOf(text), 1),
  );
}

const OPTION_WITH_PATH = regexWith("g")`
  (?:^|\s)(?:-[cpr]|--(?:config|project|require|import|loader|ext|cov|junitxml|outputFile|reporter
  |env-file))\s+\S+
`;

/** The files and folders that a step names. With none, it covers the whole project. */
function targetsOf(step: string): string[] {
  const words = step
    .replace(/.*\bgo test\b/, "go")
    .replace(OPTION_WITH_PATH, "")
    .split(/\s+/)
    .slice(1);
  return words
    .map((word) => word.replace(/^["']?(?:\.\/)?|\/?["']?$/g, ""))
    .filter(
      (word) =>
        /^(?:src|lib|app|tests?)$|^[^-=]*(?:\/|\.(?:[cm]?[jt]sx?|py)$)/.test(word) &&
        !/node_modules|\$|^\.\.\.$/.test(word),
    );
}

function narrowedTarget(before: Step[], after: Step[]): string | undefined {
  for (const kind of Object.keys(TOOLS)) {
    const [oldTargets = [], newTargets = []] = [before, after].map((steps) =>
      steps.filter((step) => kindsOf(step).includes(kind)).map(({ text }) => targetsOf(text)),
    );
    if (
      oldTargets.length === 0 ||
      newTargets.length === 0 ||
      newTargets.some((targets) => targets.length === 0)
    )
      continue;
    const covers = (old: string): boolean =>
      newTargets.flat().some((target) => old.startsWith(target.replace(/\/?\*.*$/, "")));
    const isInside = (target: string): boolean =>
      oldTargets.flat().some((old) => target.startsWith(old.replace(/\/?\*.*$/, "")));
    const wasWhole = oldTargets.some((targets) => targets.length === 0);
    // A target that is neither inside an old one nor kept is a move, not a narrowing.
    if (
      wasWhole
        ? !newTargets.flat().some((target) => /\*|^tests?$/.test(target))
        : !oldTargets.flat().every(covers) && newTargets.flat().every(isInside)
    )
      return `limits its ${kind} to ${newTargets.flat().join(" ")}`;
  }
  return undefined;
}

const MAY_RUN_CHECKS = regex`
  ^(?:(?:ba)?sh |\.\/(?!mvnw|gradlew)|(?:run-[sp]|npm-run-all|turbo|nx|make) |(?:npm|pnpm|yarn|bun) (?:run )?
  (?:check|ci|verify|validate)\b|uses |(?:node|tsx|python3?) \S*(?:test|lint|check))
`;

const textOf = (steps: Step[]): string => steps.map(({ text }) => text).join("\n");
const toolOf = (step: Step): string =>
  Object.values(TOOLS)
    .map((tool) => tool.exec(step.text)?.[0])
    .find(Boolean) ??
  step.words
    .slice(0, 2)
    .filter((word) => word[0] !== "-")
    .join(" ");
const lacking = <T extends Step>(
  steps: T[],
  others: Step[],
  keyOf = (step: Step) => step.text,
): T[] => steps.filter((step) => !others.some((other) => keyOf(other) === keyOf(step)));
/** Arguments may hold a secret, so a report names only the program. */
const nameOf = (step: Step): string =>
  `\`${toolOf(step)
    .split(" ")
    .filter((word) => /^[\w./:-]+$/.test(word))
    .slice(0, 2)
    .join(" ")}\``;

/** Beside known tools, another program is a check only where its name says so. */
function checksOf({ steps }: Checking, hasTools: boolean): Checking["steps"] {
  const isNamed = (step: Step): boolean => NAMED_AS_CHECK.test(step.words.slice(0, 3).join(" "));
  return steps.filter(
    (step) => !isChore(step) && (!hasTools || kindsOf(step).length > 0 || isNamed(step)),
  );
}

function unheeded(before: Checking["steps"], after: Checking["steps"]): Step | undefined {
  const heeded = (steps: Checking["steps"], is: boolean) =>
    steps.filter(({ isHeeded }) => isHeeded === is);
  const freed = lacking(heeded(before, true), heeded(after, true), ({ cwd, text }) => cwd + text);
  const isHeir = (step: Step, old: Step): boolean =>
    toolOf(old) === toolOf(step) ||
    kindsOf(old).some(
      (kind) =>
        kindsOf(step).includes(kind) &&
        !heeded(after, true).some((one) => kindsOf(one).includes(kind)),
    );
  return lacking(heeded(after, false), heeded(before, false), ({ cwd, text }) => cwd + text).find(
    (step) => freed.some((old) => isHeir(step, old)),
  );
}

function lostCheck(before: Step[], after: Step[]): string | undefined {
  const kinds = after.flatMap(kindsOf);
  const kind = before.flatMap(kindsOf).find((one) => !kinds.includes(one));
  if (kind) return `the ${kind}`;
  // With no new step in its place. Linters are left out, since one often takes over from another.
  const dropped = lacking(after, before).length > 0 ? [] : lacking(before, after, toolOf);
  const step = dropped.find(
    (one) =>
      kindsOf(one).includes("tests") || (kinds.length === 0 && NAMED_AS_CHECK.test(one.text)),
  );
  return step && nameOf(step);
}

/** How a script checks less than it did, in words. A build or a pipeline `doesMore` than check. */
export function loosenedCommand(
  old: Checking,
  now: Checking,
  doesMore = false,
): string | undefined {
  const hasTools = doesMore || old.steps.some((step) => kindsOf(step).length > 0);
  const [oldChecks, checks] = [checksOf(old, hasTools), checksOf(now, hasTools)];
  // A check may be written in the shell itself, with `grep` and `exit 1`.
  if (oldChecks.length === 0)
    return !doesMore && old.canFail && !now.canFail ? "can no longer fail" : undefined;
  if (now.steps.length === 0) return "no longer runs anything";
  const ignored = unheeded(oldChecks, checks);
  if (ignored) return `now passes when ${nameOf(ignored)} fails`;
  const [before, after] = [textOf(oldChecks), textOf(checks)];
  const [swallow] = added(before, after, SWALLOWS);
  if (swallow) return `now passes despite failures, through \`${swallow}\``;
  const delegates = lacking(now.steps, old.steps).some(({ text }) => MAY_RUN_CHECKS.test(text));
  const lost = lostCheck(oldChecks, checks);
  if (lost && !delegates) return `no longer runs ${lost}`;
  const optional = old.certain.find((kind) => !now.certain.includes(kind));
  if (optional && !delegates) return `can now pass without the ${optional}`;
  const tools = (steps: Step[]): Step[] => steps.filter((step) => kindsOf(step).length > 0);
  const flag = added(textOf(tools(oldChecks)), textOf(tools(checks)), NARROWS).find(
    (text) => !BUILD_OUTPUT.test(text),
  );
  // A filter on a step that was added leaves the old steps as they were.
  if (flag && lacking(tools(oldChecks), checks).length > 0) return `is narrowed by \`${flag}\``;
  const limits = new Map(
    [...after.matchAll(LIMITS)].map(([, name, value]) => [name, Number(value)]),
  );
  for (const [whole, name, value] of before.matchAll(LIMITS)) {
    const now = limits.get(name);
    if (now === undefined || (name === "max-warnings" ? now > Number(value) : now < Number(value)))
      return `no longer holds to \`${whole}\``;
  }
  return narrowedTarget(oldChecks, checks);
}

/** The same for the options that a config adds to each run of a tool. */
export const loosenedOptions = (before: string, after: string): string | undefined =>
  loosenedCommand(checkingOf([before]), checkingOf([after]));
