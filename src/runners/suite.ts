export interface Suite {
  /** The config's name for it. */
  command: string;
  runner: "vitest" | "jest" | "node" | "bun" | "mocha" | "pytest" | "unittest";
  /** From the repository's root, "." for it. */
  cwd: string;
  /** The words that start the runner. */
  program: string[];
  /** The user's own options, with no test paths. */
  flags: string[];
  env: Record<string, string>;
  /** The test paths of the user's line, and those of them that the shell would expand. */
  paths?: string[];
  globs?: string[];
  /** The repository's root, by which a copy is told from it. */
  home?: string;
}

export interface TestResult {
  file: string;
  name: string;
  status: "passed" | "failed" | "skipped";
}

export interface Report {
  tests: TestResult[];
  /** The files that did not load. */
  brokenFiles: string[];
}

export interface Job {
  /** The repository or a copy. */
  root: string;
  /** From the root. */
  files?: string[];
  bail?: boolean;
  deadline: number;
}

export type TestRun =
  ({ is: "ran" } & Report) | { is: "timeout" } | { is: "unchecked"; cause: string };

/** One run, as a runner's adapter sees it. All its paths are absolute. */
export interface Run {
  suite: Suite;
  root: string;
  cwd: string;
  files: string[] | undefined;
  bail: boolean;
  /** An empty folder, and the file in it where the report is expected. */
  scratch: string;
  reportPath: string;
}

export interface Invocation {
  /** All but the test paths. */
  words: string[];
  env?: Record<string, string>;
  /** It chooses the files by other means than naming them. */
  keepsPaths?: boolean;
}

export interface Runner {
  name: Suite["runner"];
  /** Splits a command into the words that start this runner and its arguments. */
  recognize(words: string[]): { program: string[]; args: string[] } | undefined;
  /** Options whose value is the next word, even if that names a file. */
  valued: RegExp;
  /** Options of reporting, coverage, watching, bailing and updating, which a run sets itself. */
  replaced: RegExp;
  /** The files that it collects where no config says otherwise. */
  testFile: RegExp;
  invoke(run: Run): Invocation;
  /**
   * The variables that make the user's own line write the same lines as notyet's reporters, with
   * its output unchanged. `configs` is the text of the config files in the suite's folder.
   */
  listen?(run: Run, configs: string): Record<string, string> | undefined;
  /** Paths may be absolute or from the run's folder. Undefined when nothing can be told. */
  read(report: string | undefined, output: string, run: Run): Report | undefined;
}

/** The tests ran, but not on the code that was meant. */
export class WrongCode extends Error {}
