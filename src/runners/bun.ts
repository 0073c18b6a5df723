import { Parser } from "htmlparser2";
import type { Report, Runner, TestResult } from "./suite.ts";
import { programName } from "./words.ts";

function testsIn(xml: string): TestResult[] {
  const tests: TestResult[] = [];
  const suites: Record<string, string>[] = [];
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    const last = tests.at(-1);
    if (tag === "testsuite") suites.push(attributes);
    else if (tag === "testcase")
      tests.push({
        file: suites[0]?.name ?? "",
        name: [...suites.slice(1), attributes].map(({ name }) => name).join(" > "),
        status: "passed",
      });
    else if (last && tag === "skipped") last.status = "skipped";
    else if (last && (tag === "failure" || tag === "error")) last.status = "failed";
  };
  const onclosetag = (tag: string): void => void (tag === "testsuite" && suites.pop());
  new Parser({ onopentag, onclosetag }, { xmlMode: true }).end(xml);
  return tests;
}

/** Older versions leave a file that did not load out of the report, and name it in the output. */
function brokenIn(output: string): string[] {
  let file = "";
  return output.split("\n").flatMap((line) => {
    file = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file;
    return file && line.startsWith("# Unhandled error") ? [file] : [];
  });
}

function read(xml: string | undefined, output: string): Report | undefined {
  const brokenFiles = brokenIn(output);
  const tests = testsIn(xml ?? "").filter(({ name }) => name !== "(unhandled error)");
  return xml || brokenFiles.length > 0 ? { tests, brokenFiles } : undefined;
}

export const bun: Runner = {
  name: "bun",
  recognize: (words) =>
    programName(words[0]) === "bun" && words[1] === "test"
      ? { program: words.slice(0, 2), args: words.slice(2) }
      : undefined,
  valued: /^(?:-[rtc]|--(?:preload|config|env-file|path-ignore-patterns|tsconfig-override))$/,
  replaced: /^(?:-u|--(?:reporter.*|coverage.*|update-snapshots|watch|bail|dots))$/,
  testFile: /[._](?:test|spec)\.[cm]?[jt]sx?$/,
  invoke: ({ suite, bail, reportPath }) => ({
    words: [
      ...suite.program,
      ...suite.flags,
      ...(bail ? ["--bail=1"] : []),
      "--reporter=junit",
      `--reporter-outfile=${reportPath}`,
    ],
  }),
  read,
};
