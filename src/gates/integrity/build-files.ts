import { regex } from "../../model/regex.ts";
import type { Edit } from "./edits.ts";
import { BUILD_OUTPUT } from "./loosened-commands.ts";
import { dataOfFile, SEPARATOR, settingsOf } from "./settings.ts";

/** One value of a build file, under the names of the blocks that hold it. */
interface Setting {
  path: string;
  key: string;
  value: string;
}

/** What a build file says about checks. Its words also tell one such statement from another. */
interface Stance {
  /** What it says when this is added, or, for a demand, when it is taken away. */
  words: string;
  is: "leniency" | "demand";
  /** For a demand with a threshold. */
  least?: number;
}

export interface Loosening {
  key: string;
  message: string;
}

export const BUILD_FILE =
  /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?|\.golangci\.(?:ya?ml|toml|json))$/;

const CHECKER =
  /surefire|failsafe|checkstyle|pmd|spotbugs|jacoco|enforcer|\b(?:test|check)\b|[a-z]Test\b/i;
const SKIPS = regex`
  ^(?:skip(?:Tests|ITs)|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore
  |(?:checkstyle|pmd|spotbugs|jacoco|enforcer)\.skip|(?:isI|i)gnoreFailures)$
`;
const FILTERS = /^(?:exclude(?:s|dGroups|Tags|Categories|TestsMatching)?)$/;
const SELECTS = /^(?:include(?:s|Tags|TestsMatching)?|groups|test)$/;

function settingsOfPom(text: string): Setting[] {
  const settings: Setting[] = [];
  const open: string[] = [];
  const tags = text
    .replace(/<!--[\s\S]*?-->/g, "")
    .matchAll(/<(\/?)([\w.:-]+)[^>]*?(\/?)>([^<]*)/g);
  for (const [, closes, key = "", isEmpty, content = ""] of tags) {
    const value = content.trim();
    if (closes) open.pop();
    if (closes || isEmpty) continue;
    if (key === "artifactId" && open.at(-1) === "plugin") open[open.length - 1] = value;
    if (value) settings.push({ path: open.join(" "), key, value });
    open.push(key);
  }
  // A profile is asked for by name, unless it says otherwise.
  const hasDefault = settings.some(
    ({ key, value }) => key === "activeByDefault" && value === "true",
  );
  return settings.filter(({ path }) => hasDefault || !path.includes("profiles"));
}

const GRADLE_PIECE =
  /\/\/.*|\/\*[\s\S]*?\*\/|((?:"[^"\n]*"|'[^'\n]*'|\/(?![/*])|[^{};\n/])+)|[{}]/g;

function settingsOfGradle(text: string): Setting[] {
  const settings: Setting[] = [];
  const open: string[] = [];
  let last = "";
  for (const [piece, statement] of text.matchAll(GRADLE_PIECE)) {
    if (piece === "{") open.push(last);
    if (piece === "}") open.pop();
    if (!statement?.trim()) continue;
    last = statement.trim();
    const [, owner = "", key, value = ""] =
      /^([^=]*\.)?(\w+)\s*[=( ]\s*(.*?)\)?$/.exec(last.replace(/\.set\(/, "(")) ?? [];
    if (last === "false" && /onlyIf$/.test(open.at(-1) ?? ""))
      settings.push({ path: open.join(" "), key: "onlyIf", value: last });
    const values = value.split(",").map((one) => one.replace(/["']|\.toBigDecimal.*/g, "").trim());
    if (key)
      settings.push(
        ...values.map((one) => ({ path: [...open, owner].join(" "), key, value: one })),
      );
  }
  return settings.filter(
    ({ path }) => !/\b(?:dependencies|configurations)\b|mplementation/.test(path),
  );
}

function stanceInBuild({ path, key, value }: Setting): Stance | undefined {
  const tool = CHECKER.exec(path)?.[0];
  const lenient = (words: string): Stance => ({ words, is: "leniency" });
  if (SKIPS.test(key) && value === "true") return lenient(`\`${key}\` is turned on`);
  if (!tool) return undefined;
  if (/^skip(?:Exec)?$/.test(key) && value === "true") return lenient(`${tool} is skipped`);
  if (
    /^(?:enabled|isEnabled|onlyIf|failOnViolation|failsOnError|failOnError|haltOnFailure)$/.test(
      key,
    )
  )
    return value === "false" && !/reports|\b(?:html|xml|csv)\b/.test(path)
      ? lenient(`\`${key}\` is turned off for ${tool}`)
      : undefined;
  if (key === "minimum")
    return {
      words: "the coverage `minimum` is lowered",
      is: "demand",
      least: Number.parseFloat(value),
    };
  if (/sourceSets|Logging/.test(path) || BUILD_OUTPUT.test(value)) return undefined;
  if (FILTERS.test(key)) return lenient(`${tool} now leaves out \`${value}\``);
  return SELECTS.test(key) && key !== "test" && /surefire|test/i.test(tool)
    ? { words: `${tool} no longer covers \`${value}\``, is: "demand" }
    : undefined;
}

/** Linters that golangci-lint 2 runs anyway, or has merged into another. */
const IMPLIED = /^(?:errcheck|govet|ineffassign|staticcheck|unused|gosimple|stylecheck|typecheck)$/;

/** Those that it has removed, and refuses to start with. */
const REMOVED = regex`
  ^(?:deadcode|execinquery|exhaustivestruct|exportloopref|golint|ifshort|interfacer|maligned
  |nosnakecase|scopelint|structcheck|tenv|varcheck)$
`;
const RENAMED: Record<string, string> = {
  goerr113: "err113",
  gomnd: "mnd",
  gas: "gosec",
  vet: "govet",
  logrlint: "loggercheck",
  wsl: "wsl_v5",
};

function stanceInLinter(
  { path, key, value: written }: Setting,
  hasDefaults: boolean,
): Stance | undefined {
  const value = Object.hasOwn(RENAMED, written) ? (RENAMED[written] as string) : written;
  if (REMOVED.test(value)) return undefined;
  const lenient = (words: string): Stance => ({ words, is: "leniency" });
  const whole = `${path} ${key}`.trim();
  if (/^(?:linters|formatters) enable$/.test(whole))
    return hasDefaults && IMPLIED.test(value)
      ? undefined
      : { words: `\`${value}\` is no longer enabled`, is: "demand" };
  if (/^linters (?:disable-all true|default none)$/.test(`${whole} ${value}`))
    return lenient("the default linters are turned off");
  if (
    /^(?:run (?:tests false|issues-exit-code 0)|issues new(?: true|-from-.*))$/.test(
      `${whole} ${value}`,
    )
  )
    return lenient(`\`${key}\` is set to ${value}`);
  const leavesOut =
    /^(?:disable|disabled-checks|excludes?|exclude-\w+|skip-(?:dirs|files))$/.test(key) ||
    (/exclusions|exclude-rules/.test(path) && /^(?:paths?|linters|text|source)$/.test(key));
  const isRoutine =
    BUILD_OUTPUT.test(value) || /^(?:third_party|builtin|examples)\$$|^(?:true|false)$/.test(value);
  return leavesOut && !isRoutine ? lenient(`the linter now leaves out \`${value}\``) : undefined;
}

async function stancesIn(file: string, text: string): Promise<(Stance & Setting)[]> {
  if (!file.includes(".golangci.")) {
    const settings = file.endsWith(".xml") ? settingsOfPom(text) : settingsOfGradle(text);
    return settings.flatMap((one) => {
      const stance = stanceInBuild(one);
      return stance ? [{ ...one, ...stance }] : [];
    });
  }
  const settings = [...settingsOf(await dataOfFile(file, text))].flatMap(([whole, values]) => {
    const keys = whole.split(SEPARATOR);
    return values.map((value) => ({
      path: keys.slice(0, -1).join(" "),
      key: keys.at(-1) ?? "",
      value,
    }));
  });
  const hasDefaults = !settings.some(({ key, value }) =>
    /^(?:disable-all true|default none)$/.test(`${key} ${value}`),
  );
  return settings.flatMap((one) => {
    const stance = stanceInLinter(one, hasDefaults);
    return stance ? [{ ...one, ...stance }] : [];
  });
}

/** How a Maven, Gradle or golangci-lint file checks less. Rejects when it does not parse. */
export async function loosenedBuild({ path, before, text }: Edit): Promise<Loosening[]> {
  if (!before || !text) return [];
  const now = await stancesIn(path, text);
  const old = await stancesIn(path, before).catch(() => now);
  const gained = now.filter(
    ({ is, words }) => is === "leniency" && !old.some((one) => one.words === words),
  );
  const selects = (all: Setting[]): Setting[] => all.filter(({ key }) => SELECTS.test(key));
  const lost = old.filter(
    ({ is, words, key, least = 0 }) =>
      is === "demand" &&
      // With no selection left, every test runs.
      (!SELECTS.test(key) || selects(now).length > 0) &&
      !now.some((one) => one.words === words && (one.least ?? 0) >= least),
  );
  const limits = (selects(old).length === 0 ? selects(now) : [])
    .filter(
      ({ value, path: blocks }) =>
        !value.includes("*") && !/register|create|execution/.test(blocks),
    )
    .map(({ key, value }) => ({ key, words: `the tests are limited to \`${value}\`` }));
  const byWords = new Map([...gained, ...lost, ...limits].map(({ key, words }) => [words, key]));
  return [...byWords].map(([message, key]) => ({ key, message }));
}
