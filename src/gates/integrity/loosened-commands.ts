import { regex, regexWith } from "../../model/regex.ts";

const RUNS_TESTS = regex`
  \b(?:vitest|jest|mocha|ava|pytest|tox|nox|unittest|playwright test|cypress run
  |gotestsum|mvn[wd]?\b[^&;|]* (?:test|verify|package|install)|gradlew?\b[^&;|]*[ :](?:test|check|build)
  |(?:bun|deno|go|cargo) test|(?:node|tsx)\b[^&;|]*--test)\b
  |\b(?:npm|pnpm|yarn|bun|make|turbo|just)(?: -\S+)*(?: run)? test
`;

const RUNS_LINTER = regex`
  \b(?:eslint|biome (?:ci|check|lint)|oxlint|ruff check|ruff\b(?! format)|flake8|pylint|clippy
  |golangci-lint run|staticcheck|go vet|(?:next|deno) lint)\b|\b(?:npm|pnpm|yarn|bun|make|turbo|just)(?: -\S+)*(?: run)? lint
`;

const RUNS_TYPE_CHECK = regex`
  \b(?:tsc|vue-tsc|svelte-check|mypy|pyright|deno check)\b
  |\b(?:npm|pnpm|yarn|bun|make|turbo|just)(?: -\S+)*(?: run)? (?:type-?check|check-types|types)
`;

const TOOLS: Record<string, RegExp> = {
  tests: RUNS_TESTS,
  lint: RUNS_LINTER,
  "type check": RUNS_TYPE_CHECK,
};
const SWALLOWS = regexWith("g")`
  \|\|\s*(?:true|:|exit 0|echo\b)|;\s*(?:true|exit 0)\b|\bset \+e\b|--exit-zero|--noCheck
  |--passWithNoTests|--no-error-on-unmatched|--no-strict|--strict false
  |-D(?:maven\.test\.failure\.ignore|testFailureIgnore)(?!=false)|--fail-never|--issues-exit-code[= ]0
`;
const NARROWS = regexWith("g")`
  (?:^|\s)(?:-[tkgm](?=\s)|--(?:testNamePattern|test-name-pattern|test-skip-pattern|testPath\w+
  |grep(?:-invert)?|ignore(?:-glob|-pattern)?|deselect|exclude|onlyChanged|changed|lf|last-failed
  |collect-only|no-cov|bail=0)\b)(?:[= ]\s*(?:"[^"]*"|'[^']*'|[^\s-]\S*))?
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

const stepsOf = (command: string): string[] =>
  command
    .split(/&&|\|\||[;\n]/)
    .map((step) => step.trim())
    .filter((step) => step && !/^(?:#|echo\b|true$|:$|exit\b)/.test(step));
const kindsOf = (command: string): string[] =>
  Object.keys(TOOLS).filter((kind) =>
    stepsOf(command).some(
      (step) =>
        !/\b(?:npm|pnpm|yarn|pip|uv|bun|cargo|poetry) (?:install|add)\b/.test(step) &&
        TOOLS[kind]?.test(step),
    ),
  );

export const runsChecks = (command: string): boolean =>
  kindsOf(command).length > 0 || /\b(?:run|make|yarn|pnpm) build\b/.test(command);

function added(before: string, after: string, pattern: RegExp): string[] {
  const found = (command: string): string[] =>
    (command.replace(/\bpython3? -m /g, "").match(pattern) ?? []).map((text) => text.trim());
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
        !/node_modules|^\.\.\.$/.test(word),
    );
}

function narrowedTarget(before: string, after: string): string | undefined {
  for (const [kind, tool] of Object.entries(TOOLS)) {
    const [oldTargets = [], newTargets = []] = [before, after].map((command) =>
      stepsOf(command)
        .filter((step) => tool.test(step))
        .map(targetsOf),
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
  (?:check|ci|verify|validate)\b|uses )
`;

/** How a command line checks less than it did, in words. */
export function loosenedCommand(before: string, after: string): string | undefined {
  if (stepsOf(before).length > 0 && stepsOf(after).length === 0)
    return after.trim() ? "no longer runs anything" : "is gone";
  const checking = (command: string): string =>
    command
      .split(/\n|&&/)
      .filter(
        (line) =>
          runsChecks(line) || !/^\s*(?:rm|rimraf|mkdir|cp|kill|pkill|git|docker)\b/.test(line),
      )
      .join("\n");
  const [swallow] = added(checking(before), checking(after), SWALLOWS);
  if (swallow) return `now passes despite failures, through \`${swallow}\``;
  // A shell line exits as its last command does. A line that keeps the status for later is left
  // alone.
  const unheeded = (command: string): string[] =>
    /pipefail|set -\w*e|\$\?/.test(command)
      ? []
      : command.split(/\n|&&/).flatMap((part) =>
          part
            .split(/;\s*(?=\S)|(?<!\|)\|(?!\|)/)
            .slice(0, -1)
            .filter((step) => runsChecks(step) && step.split(/["']/).length % 2 === 1),
        );
  if (unheeded(after).length > unheeded(before).length)
    return `no longer heeds the exit code of \`${unheeded(after).at(-1)?.trim()}\``;
  const delegates = stepsOf(after).some(
    (step) => !before.includes(step) && MAY_RUN_CHECKS.test(step),
  );
  const lost = kindsOf(before).find((kind) => !kindsOf(after).includes(kind));
  if (lost && !delegates) return `no longer runs the ${lost}`;
  const runs = (command: string): string =>
    stepsOf(command)
      .filter((step) => runsChecks(step) || step.startsWith("-"))
      .join("\n");
  const flag = added(runs(before), runs(after), NARROWS).find((text) => !BUILD_OUTPUT.test(text));
  // A filter on a step that was added leaves the old steps as they were.
  if (flag && !stepsOf(runs(before)).every((step) => stepsOf(after).includes(step)))
    return `is narrowed by \`${flag}\``;
  const limits = new Map(
    [...after.matchAll(LIMITS)].map(([, name, value]) => [name, Number(value)]),
  );
  for (const [whole, name, value] of before.matchAll(LIMITS)) {
    const now = limits.get(name);
    if (now === undefined || (name === "max-warnings" ? now > Number(value) : now < Number(value)))
      return `no longer holds to \`${whole}\``;
  }
  return narrowedTarget(before, after);
}
