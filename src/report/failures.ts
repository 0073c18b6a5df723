import { regex } from "../model/regex.ts";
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
  cargo: { pattern: /^---- (.+) stdout ----$/, after: 6 },
  rustc: { pattern: /^error(\[E\d+\]: .+)$/, after: 8 },
  "go build, mypy, ruff": { pattern: /^(\S+\.(?:go|py)):\d+(?::\d+: |: error: )(.+)$/, after: 0 },
};
const MAY_HEAD = /FAIL|ERROR|●|\(fail\)|✗|not ok|✖|^_|^ {2}\d+\)|error|^----|\.(?:go|py):/;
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
      this.isInSummary && MOCHA_HEADING.test(full)
        ? full.slice(-LONGEST_EXCERPT)
        : shortened(full, LONGEST_LINE);
    if (NOISE.test(line)) return;
    const [runner, heading] =
      (MAY_HEAD.test(line) &&
        Object.entries(HEADINGS).find(([, { pattern }]) => pattern.test(line))) ||
      [];
    if (runner && heading) this.open(runner, heading, line);
    else if (BOUNDARY.test(line)) this.following = 0;
    else if (this.following > 0) this.follow(line);
    else if (
      this.errors.length < LAST_LINES &&
      ERROR_LINE.test(line) &&
      !this.errors.includes(line)
    )
      this.errors.push(line);
    if (/^\S+\.\w+:?$|^FAIL \S+/.test(line)) this.fileLine = line;
    this.sinceBoundary = heading || BOUNDARY.test(line) ? 0 : this.sinceBoundary + 1;
    if (this.recent.push(line) > LAST_LINES * 4) this.recent = this.recent.slice(-LAST_LINES);
  }

  private follow(line: string): void {
    if (this.keep && !this.keep.test(line)) return;
    this.following--;
    this.show([line]);
  }

  private open(runner: string, { pattern, before = 0, after, keep }: Heading, line: string): void {
    const isUnderFile = runner === "eslint" || runner === "jest";
    const name =
      `${isUnderFile ? `${this.fileLine.replace(/ \(.*/, "")} ` : ""}` +
      `${pattern.exec(line)?.slice(1).join(" ").replace(/\s+/g, " ")}`;
    const known = this.names.get(runner) ?? [];
    // Test runners name a failure twice, once in their summary. A compiler that repeats itself has
    // found two faults.
    const isRepeat =
      (after > 0 || before > 0) &&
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
    return groups.flatMap(([, names]) => names);
  }

  /** What tells this failure from another, also when the runner is unknown. */
  get signature(): string[] {
    const lines = this.errors.length > 0 ? this.errors : this.lastLines;
    return this.named.length > 0
      ? this.named
      : lines.map((line) => line.replace(/[\d.]+ ?m?s\b|\b\d{2,}\b|\/tmp\/\S+/g, "#"));
  }

  get lastLines(): string[] {
    return this.recent.slice(-LAST_LINES);
  }

  get excerpt(): string {
    if (this.shown.length > 0) return [...this.shown, ...(this.room > 0 ? [] : ["…"])].join("\n");
    const earlier = this.errors.filter((line) => !this.lastLines.includes(line)).slice(0, 8);
    return [...earlier, ...(earlier.length > 0 ? ["…"] : []), ...this.lastLines]
      .join("\n")
      .slice(-LONGEST_EXCERPT);
  }
}
