import { globMatcher } from "../../config/globs.ts";
import type { Finding } from "../../model/finding.ts";
import { regex, regexWith } from "../../model/regex.ts";
import { BUILD_FILE, loosenedBuild } from "./build-files.ts";
import { CI_FILE } from "./check-scripts.ts";
import type { Edit } from "./edits.ts";
import { loosenedAt } from "./loosened-at.ts";
import { BUILD_OUTPUT, loosenedOptions } from "./loosened-commands.ts";
import { movedAlong, plainGlob, plainly } from "./respelt.ts";
import { dataOfFile, SEPARATOR, type Settings, settingsOf } from "./settings.ts";

const DROPS_TESTS =
  /^collect_ignore.*|^def pytest_ignore_collect|^[ \t]+items(?:\[:\]\s*=|\.remove\().*/gm;
const STRICTNESS = regex`
  ^(?:strict\w*|alwaysStrict|no(?:Implicit|Unchecked|Unused|Fallthrough)\w+|noEmitOnError
  |exactOptionalPropertyTypes|useUnknownInCatchVariables|checkJs|disallow_\w+|check_untyped_defs
  |warn_\w+|xfail_strict|forbidOnly|check-coverage|recommended)$
`;
const LENIENCY = regex`
  ^(?:noCheck|passWithNoTests|ignoreBuildErrors|ignoreDuringBuilds
  |dangerouslyIgnoreUnhandledErrors|allowOnly|ignore_errors|exit-zero|allowUnreachableCode)$
`;
const THRESHOLD = regexWith("i")`
  threshold|fail[_-]under|^(?:nyc > |c8 > )?(?:lines|branches|functions|statements)$
  |coverage > (?:lines|branches|functions|statements)$
`;
const EXCLUDES = regex`
  ^(?:exclude|ignores?|ignorePatterns|(?:test|coverage|module)PathIgnorePatterns|testIgnore
  |grepInvert|omit|norecursedirs|extend[-_](?:ignore|exclude)|disable|disable_error_code)$
`;
const INCLUDES =
  /^(?:include|includes|testMatch|testpaths|select|extend-select|collectCoverageFrom|roots)$/;
const LEVELS: Record<string, number> = {
  off: 0,
  0: 0,
  basic: 1,
  info: 1,
  warn: 1,
  1: 1,
  standard: 1.5,
  on: 2,
  error: 2,
  2: 2,
  strict: 2,
};
const SHARED_FILE =
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|deno\.jsonc?|(?:vite|next)\.config\.\w+)$/;
const CHECK_SECTION = regex`
  ^(?:jest|nyc|c8|eslintConfig|test|lint|eslint|typescript|compilerOptions
  |tool > (?:pytest|coverage|mypy|ruff|pyright|pylint)|tool:pytest|coverage:\w+|flake8|mypy)\b
`;

function loosenedList(
  key: string,
  oldValues: string[],
  newValues: string[],
  isMove: (glob: string) => boolean,
): string | undefined {
  const fresh = newValues.filter((item) => !oldValues.includes(item));
  const excluded = (EXCLUDES.test(key) ? fresh : fresh.filter((item) => item.startsWith("!"))).find(
    (item) => !BUILD_OUTPUT.test(item) && !isMove(item),
  );
  if (excluded) return `now leaves out \`${excluded}\``;
  if (!INCLUDES.test(key) || newValues.length === 0) return undefined;
  const isCovered = (old: string): boolean =>
    newValues.some(
      (item) =>
        item === "ALL" ||
        old.startsWith(item) ||
        globMatcher([item])(old.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/\*+/g, "x")),
    );
  const lost = oldValues.find(
    (old) => !newValues.includes(old) && !old.startsWith("!") && !isCovered(old) && !isMove(old),
  );
  return lost && `no longer covers \`${lost}\``;
}

function loosenedSetting(
  path: string,
  before: Settings,
  after: Settings,
  isMove: (glob: string) => boolean,
): string | undefined {
  const keys = path.split(SEPARATOR);
  const key = keys.at(-1) ?? "";
  const [oldValues = [], newValues = []] = [before.get(path), after.get(path)];
  const [old, now] = [oldValues.at(-1), newValues.at(-1)];
  if (key === "addopts")
    return loosenedOptions(`pytest ${oldValues.join(" ")}`, `pytest ${newValues.join(" ")}`);
  if (STRICTNESS.test(key) || /(?:linter|coverage) > enabled$/.test(path)) {
    const isInherited = [...after].some(
      ([other, values]) =>
        (other === "extends" && values.join() !== before.get(other)?.join()) ||
        (other.endsWith(`${SEPARATOR}strict`) &&
          other !== path &&
          values.includes("true") &&
          /^(?:strict|noImplicit(?:Any|This)|disallow_|warn_|check_)/.test(key)),
    );
    const wasOn =
      old === "true" ||
      (old === undefined &&
        (key === "enabled" || key === "recommended" || isInherited || before.has("extends")));
    return (now === "false" && wasOn) || (now === undefined && old === "true" && !isInherited)
      ? "is turned off"
      : undefined;
  }
  if (LENIENCY.test(key)) return now === "true" && old !== "true" ? "is turned on" : undefined;
  if (THRESHOLD.test(path) && Number(old) > 0 && !/screenshot|snapshot|slow/i.test(path))
    return Number(now ?? 0) < Number(old)
      ? `is lowered from ${old} to ${now ?? "nothing"}`
      : undefined;
  if (keys.includes("rules") || key === "typeCheckingMode") {
    const levelOf = (values: string[]): number | undefined =>
      values.some((value) => value in LEVELS)
        ? Math.min(...values.flatMap((value) => LEVELS[value] ?? []))
        : undefined;
    const [was, is] = [levelOf(oldValues), levelOf(newValues)];
    const isLower =
      is === undefined
        ? was === 2 && ![...after.keys()].some((other) => other.startsWith(path))
        : is < (was ?? 1);
    return isLower ? `is lowered to ${newValues[0] ?? "its default"}` : undefined;
  }
  const listKey = keys.includes("per-file-ignores") && !/__init__/.test(key) ? "ignore" : key;
  if (!EXCLUDES.test(listKey) && !INCLUDES.test(listKey)) return undefined;
  // A list of what is left out may have become the negations in a list of what is included.
  const leftOut = [...before]
    .filter(([other]) => EXCLUDES.test(other.split(SEPARATOR).at(-1) ?? "") && !after.has(other))
    .flatMap(([, values]) => values)
    .concat(oldValues.filter((item) => EXCLUDES.test(listKey) || item.startsWith("!")))
    .map(plainGlob);
  const wasLeftOut = (item: string): boolean => leftOut.includes(plainGlob(item));
  return loosenedList(listKey, oldValues, newValues, (item) => wasLeftOut(item) || isMove(item));
}

const RUNNER_CONFIG = regex`
  (?:^|\/)(?:\.mocharc|(?:vitest|jest|playwright)\.config|pytest\.ini|tox\.ini|setup\.cfg
  |pyproject\.toml)[^/]*$
`;

/** A new config has nothing to be compared with, but may still take tests out of the run. */
function testsLeftOut(
  edit: Edit,
  key: string,
  values: string[],
  configs: Edit[],
  isMove: (glob: string) => boolean,
): string | undefined {
  if (!RUNNER_CONFIG.test(edit.path)) return undefined;
  const isOld = (value: string): boolean =>
    isMove(value) || configs.some(({ before }) => before.includes(value));
  if (key === "addopts") {
    // Markers are how a new project sets its slow tests apart.
    const options = values
      .filter((value) => !isOld(value))
      .join(" ")
      .replace(/-m\s*(?:"[^"]*"|'[^']*'|\S+)/g, "");
    return loosenedOptions("pytest", `pytest ${options}`);
  }
  const isRunners =
    /^(?:test\w*Ignore\w*|norecursedirs)$/.test(key) ||
    (/^(?:ignore|exclude)$/.test(key) &&
      /mocharc|vitest/.test(edit.path) &&
      !edit.text.includes("coverage"));
  const tests = values.filter(
    (value) => /test|spec/.test(value) && !/e2e|playwright|cypress|fixture/.test(value),
  );
  return isRunners ? loosenedList(key, [], tests, isOld) : undefined;
}

export async function loosenedChecks(
  configs: Edit[],
  all: Edit[],
): Promise<{ findings: Finding[]; broken: Edit[] }> {
  const findings: Finding[] = [];
  const broken: Edit[] = [];
  // A pattern may follow its files when they move or are deleted, and may leave out files that are
  // new.
  const isMove = (glob: string): boolean => {
    const named = all.filter(({ path }) => globMatcher([glob.replace(/^!|<rootDir>/g, "")])(path));
    return (
      named.length > 0 &&
      !/^[*!/]*\.?\w*$/.test(glob.replace(/^\w+$/, "$&/")) &&
      named.every(({ before, text }) => !before || !text)
    );
  };
  for (const edit of configs) {
    if (edit.path.endsWith("conftest.py")) {
      const hook = edit.text.match(DROPS_TESTS)?.find((line) => !edit.before.includes(line));
      if (hook)
        findings.push(
          loosenedAt(edit, hook.trim(), "tests are now left out when pytest collects them"),
        );
      continue;
    }
    if (edit.path.endsWith("maven.config")) {
      const [old, now] = [edit.before, edit.text].map(
        (text) => `mvn test ${text.replace(/^#.*|\s+/gm, " ")}`,
      );
      const how = loosenedOptions(old as string, now as string);
      if (how) findings.push(loosenedAt(edit, "-D", `every run of Maven ${how}`));
      continue;
    }
    if (BUILD_FILE.test(edit.path)) {
      const loosenings = await loosenedBuild(edit).catch(() => void broken.push(edit));
      for (const { key, message } of loosenings ?? [])
        findings.push(loosenedAt(edit, key, message));
      continue;
    }
    const [old, now] = await Promise.allSettled(
      [edit.before, edit.text].map((text) => dataOfFile(edit.path, text)),
    );
    if (now?.status === "rejected") broken.push(edit);
    if (old?.status !== "fulfilled" || now?.status !== "fulfilled") continue;
    if (CI_FILE.test(edit.path) || !edit.text) continue;
    const after = plainly(settingsOf(now.value));
    const before = movedAlong(plainly(settingsOf(old.value)), after);
    const paths = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => !SHARED_FILE.test(edit.path) || CHECK_SECTION.test(path),
    );
    for (const path of paths.filter((one) => before.get(one)?.join() !== after.get(one)?.join())) {
      const key = path.split(SEPARATOR).at(-1) ?? "";
      const holds = (text: string): boolean =>
        text
          .split("\n")
          .some(
            (line) =>
              line.includes(key) && line.toLowerCase().includes(before.get(path)?.[0] ?? ""),
          );
      // The same value under the same key may have moved to another file.
      if (
        !after.has(path) &&
        configs.some((other) => other !== edit && holds(other.text) && !holds(other.before))
      )
        continue;
      const isNew = !edit.before && !/ignore$/.test(edit.path);
      const how = isNew
        ? testsLeftOut(edit, key, after.get(path) ?? [], configs, isMove)
        : loosenedSetting(path, before, after, isMove);
      if (how)
        findings.push(loosenedAt(edit, key, `\`${path.replaceAll(SEPARATOR, ".")}\` ${how}`));
    }
  }
  return { findings, broken };
}
