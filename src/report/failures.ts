import { regex } from "../model/regex.ts";
import { BUILD_BOUNDARY, BUILD_NOISE, BuildLog } from "./build-log.ts";
import { shortened } from "./plain.ts";

interface Heading {
  /** Its groups name the failure, without line numbers or times. */
  pattern: RegExp;
  /** How many of the lines before and after it explain the failure. */
  before?: number;
  after: number;
  /** Which of the later lines are worth showing, where not all are. */
  keep?: RegExp;
}

const MOCHA_HEADING = /^ {2}\d+\) (.+):$/;
const JVM_HEADING_END = /(?:<<< (?:FAILURE|ERROR)!| FAILED)$/;
const HEADINGS: Record<string, Heading> = {
  vitest: { pattern: /^ FAIL {1,2}(.+? (?:>|\[) .+)$/, after: 14 },
  jest: { pattern: /^ {2}● (?!Console$)(.+)$/, after: 14 },
  bun: { pattern: /^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/, before: 12, after: 0 },
  "node, TAP": { pattern: /^\s*not ok \d+ - (?!.*# TODO)(.+)$/, after: 16 },
  "node, spec": { pattern: /^✖ (?!failing tests|\d+ problem)(.+?)(?: \([\d.]+ms\))$/, after: 10 },
  mocha: { pattern: MOCHA_HEADING, after: 8 },
  pytest: { pattern: /^_+ ([^_\s].*?) _+$/, after: 16, keep: /^[>E] |^\S+\.py:\d+/ },
  "pytest, summary": { pattern: /^(?:FAILED|ERROR) (\S+?\.py\S*)/, after: 0 },
  unittest: { pattern: /^(?:FAIL|ERROR): (\w+ \(.+\))/, after: 10 },
  tsc: { pattern: /^(\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -) error (TS\d+: .*)$/, after: 0 },
  eslint: { pattern: /^\s+\d+:\d+\s+error\s+(.+)$/, after: 0 },
  go: { pattern: /^\s*--- FAIL: (\S+)/, after: 6 },
  "go, panic": { pattern: /^panic: (.+)/, after: 4 },
  surefire: {
    pattern:
      /^(?:\[ERROR\] )?(?!\[|Tests run:)(.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
    after: 8,
  },
  gradle: { pattern: /^(?!> )(\S.* > .+) FAILED$/, after: 8 },
  javac: {
    pattern: /^(?:\[ERROR\] (\S.*\.java):\[[\d,]+\]|(\S.*\.java):\d+: error:) (.+)$/,
    after: 5,
    keep: /^\s/,
  },
  cargo: { pattern: /^---- (.+) stdout ----$/, after: 6 },
  rustc: { pattern: /^error(\[E\d+\]: .+)$/, after: 8 },
  "go build, mypy, ruff": { pattern: /^(\S+\.(?:go|py)):\d+(?::\d+: |: error: )(.+)$/, after: 0 },
};
const MAY_HEAD =
  /FAIL|ERROR|●|\(fail\)|✗|not ok|✖|^_|^ {2}\d+\)|error|^----|\.(?:go|py|java):|^panic/;
const GO_PACKAGE = /^FAIL\t(\S+)(?:\t| \[)/;
/** A line after which a failure's explanation is over. */
const BOUNDARY = regex`
    ^(?:⎯|stack backtrace:|={5,}|Test Suites:|\s*\.\.\.$|(?:FAIL|PASS|ok)\b|failures:
    |\(pass\)|\s*[✔✓]|ℹ|\s*# Subtest|bun test v)`;
const NOISE = regex`
    ^\s*$|^\s*(?:at|❯) .*(?:node_modules|node:|<anonymous>\)$)|\(node:\w+[:/].*\)$|^\s*
    (?:duration_ms|type|failureType|code|name|operator|stack):|^\s*---$|^\s*node:internal|
    (?:\(<anonymous>\)|\(index \d+\))$|^note: run with|^npm (?:error|ERR!|notice)
    |^> \S+@\S+ \S+$`;
const ERROR_LINE =
  /\b(?:error|fail(?:ed|ure)?|fatal|panic|exception|traceback|cannot|not found)\b|Error\b/i;

const MOST_NAMES = 5000;
const LONGEST_LINE = 240;
const LONGEST_EXCERPT = 3000;
const LAST_LINES = 15;

/** Picks a run's failures out of its output, line by line and in constant memory. */
export class Failures {
  private readonly names = new Map<string, string[]>();
  private readonly shown: string[] = [];
  private readonly errors: string[] = [];
  private recent: string[] = [];
  private sinceBoundary = 0;
  private room = LONGEST_EXCERPT;
  private following = 0;
  private keep: RegExp | undefined;
  private fileLine = "";
  private isInSummary = false;
  private heading = "";
  private readonly build = new BuildLog();
  /** How many of Go's failing tests are known by their package. */
  private placed = 0;

  /** Mocha's summary spreads a test's name over a line for each suite. */
  private joined(line: string): string {
    this.isInSummary ||= /^ {2}\d+ failing$/.test(line);
    if (!this.heading && !(this.isInSummary && /^ {2}\d+\) /.test(line))) return line;
    const whole = this.heading ? `${this.heading} ${line.trim()}` : line;
    this.heading = line && !line.endsWith(":") && whole.length < LONGEST_EXCERPT ? whole : "";
    return this.heading ? "" : whole;
  }

  read(whole: string): void {
    const full = this.joined(whole.trimEnd());
    // A name that lost its end could be taken for that of another test.
    const line =
      (this.isInSummary && MOCHA_HEADING.test(full)) || JVM_HEADING_END.test(full)
        ? full.slice(-LONGEST_EXCERPT)
        : shortened(full, LONGEST_LINE);
    if (NOISE.test(line) || BUILD_NOISE.test(line)) return;
    this.build.read(full.slice(0, LONGEST_EXCERPT));
    if (this.build.isRepeating && this.names.has("javac") && line.includes(".java:[")) return;
    this.completeNames(line);
    const [runner, heading] =
      (MAY_HEAD.test(line) &&
        Object.entries(HEADINGS).find(([, { pattern }]) => pattern.test(line))) ||
      [];
    if (runner && heading) this.open(runner, heading, line);
    else if (BOUNDARY.test(line)) this.following = 0;
    else if (this.following > 0 && !BUILD_BOUNDARY.test(line)) this.follow(line);
    else if (
      this.errors.length < LAST_LINES &&
      ERROR_LINE.test(line) &&
      !this.errors.includes(line)
    )
      this.errors.push(line);
    if (!heading && BUILD_BOUNDARY.test(line)) this.following = 0;
    if (/^\S+\.\w+:?$|^FAIL \S+/.test(line)) this.fileLine = line;
    this.sinceBoundary = heading || BOUNDARY.test(line) ? 0 : this.sinceBoundary + 1;
    if (this.recent.push(line) > LAST_LINES * 4) this.recent = this.recent.slice(-LAST_LINES);
  }

  /** Go names the package after its tests, and javac the symbol after its error. */
  private completeNames(line: string): void {
    const symbol = /^ {2}symbol: +(.+)/.exec(line)?.[1];
    const errors = this.names.get("javac");
    if (symbol && errors && this.following > 0) errors.push(`${errors.pop()} ${symbol}`);
    const home = GO_PACKAGE.exec(line)?.[1];
    if (!home) return;
    const tests = this.names.get("go") ?? [];
    const own = tests.splice(this.placed).map((name) => `${home} ${name}`);
    const [panic] = this.names.get("go, panic") ?? [];
    this.names.delete("go, panic");
    const isNamed =
      own.length > 0 || (line.endsWith("[build failed]") && this.names.has("go build, mypy, ruff"));
    // A package also fails outside its tests: in `init`, in `TestMain`, or for its time.
    if (!isNamed && panic) own.push(`${home} ${panic.replace(/0x\w+/g, "")}`);
    else if (!isNamed) own.push(home);
    if (!isNamed && !panic)
      this.show(this.recent.slice(this.recent.length - Math.min(6, this.sinceBoundary)));
    this.show([line]);
    this.names.set("go", [...tests, ...own].slice(0, MOST_NAMES));
    this.placed = tests.length + own.length;
  }

  private follow(line: string): void {
    if (this.keep && !this.keep.test(line)) return;
    this.following--;
    this.show([line]);
  }

  private open(runner: string, { pattern, before = 0, after, keep }: Heading, line: string): void {
    const isUnderFile = runner === "eslint" || runner === "jest";
    const isInScope = runner === "surefire" || runner === "gradle";
    const name =
      `${isUnderFile ? `${this.fileLine.replace(/ \(.*/, "")} ` : ""}` +
      `${isInScope ? `${this.build.scope} ` : ""}` +
      `${pattern.exec(line)?.slice(1).filter(Boolean).join(" ").replace(/\s+/g, " ")}`;
    const known = this.names.get(runner) ?? [];
    // Test runners name a failure twice, once in their summary. A compiler that repeats itself has
    // found two faults.
    const isRepeat =
      (after > 0 || before > 0) &&
      runner !== "javac" &&
      known.some(
        (other) =>
          other === name ||
          (runner === "jest" && other.endsWith(line.slice(3)) && !this.fileLine.startsWith("FAIL")),
      );
    if (!isRepeat && known.length < MOST_NAMES) this.names.set(runner, [...known, name]);
    this.keep = keep;
    const context = Math.min(before, this.sinceBoundary);
    this.following = isRepeat && !runner.startsWith("node") ? 0 : after;
    if (!isRepeat)
      this.show([
        ...(isUnderFile && !this.shown.includes(this.fileLine) ? [this.fileLine] : []),
        ...(context > 0 ? this.recent.slice(-context) : []),
        line,
      ]);
  }

  private show(lines: string[]): void {
    for (const line of lines) {
      this.room -= line.length + 1;
      if (this.room > 0) this.shown.push(line);
    }
  }

  /** A name for each failure that a known runner reported. */
  get named(): string[] {
    const groups = [...this.names].filter(
      ([runner]) => runner !== "pytest" || !this.names.has("pytest, summary"),
    );
    const names = groups.flatMap(([, own]) => own);
    // Alone, a failed step is better told by all its error lines.
    return names.length > 0 ? [...names, ...this.build.failedSteps] : [];
  }

  /** What tells this failure from another, also when the runner is unknown. */
  get signature(): string[] {
    const errors = [...this.errors, ...this.build.failedSteps];
    const lines = errors.length > 0 ? errors : this.lastLines;
    return this.named.length > 0
      ? this.named
      : lines.map((line) => line.replace(/[\d.]+ ?m?s\b|\b\d{2,}\b|\/tmp\/\S+/g, "#"));
  }

  get lastLines(): string[] {
    return this.recent.slice(-LAST_LINES);
  }

  get excerpt(): string {
    const steps = this.build.failedSteps.slice(0, 3).map((step) => shortened(step, LONGEST_LINE));
    if (this.shown.length > 0)
      return [...this.shown, ...(this.room > 0 ? [] : ["…"]), ...steps].join("\n");
    const earlier = this.errors.filter((line) => !this.lastLines.includes(line)).slice(0, 8);
    return [...earlier, ...(earlier.length > 0 ? ["…"] : []), ...this.lastLines]
      .join("\n")
      .slice(-LONGEST_EXCERPT);
  }
}
