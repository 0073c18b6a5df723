import { regex } from "../model/regex.ts";
import { placeReporter, readLines, WRITE_LINE } from "./json-lines.ts";
import { MAY_BE_SHARED, preloading } from "./preload.ts";
import type { Runner } from "./suite.ts";
import { splitAtProgram } from "./words.ts";

/** `--json` writes nothing when Jest bails. */
const REPORTER = `${WRITE_LINE}
module.exports = class {
  onTestResult(_, { testFilePath: file, testResults, testExecError }) {
    if (testExecError) write({ broken: file });
    for (const { ancestorTitles, title, status } of testResults) {
      const name = [...ancestorTitles, title].join(" > ");
      write({ file, name, status: /^(passed|failed)$/.test(status) ? status : "skipped" });
    }
  }
  onRunComplete() {
    write({ ended: true });
  }
};`;

/** Unlike a reporter, it leaves the user's own in place. */
const PROCESSOR = `
const reporter = new (require("./reporter.cjs"))();
module.exports = (results) => {
  for (const result of results.testResults) reporter.onTestResult(null, result);
  reporter.onRunComplete();
  return results;
};`;

export const jest: Runner = {
  name: "jest",
  recognize(words) {
    const isWrapped = /^(?:react-scripts|craco)$/.test(words[0] ?? "") && words[1] === "test";
    if (isWrapped) return { program: words.slice(0, 2), args: words.slice(2) };
    return splitAtProgram(words, /^jest$/);
  },
  valued: /^(?:-[ct]|--(?:config|rootDir|roots|projects|setupFiles\w*|testMatch|testPath\w+))$/,
  replaced: regex`
    ^(?:-[ub]|--(?:reporters|json|outputFile|(?:no-)?coverage\w*|collectCoverage\w*
    |updateSnapshot|watch\w*|bail|ci|findRelatedTests))$
  `,
  testFile: /(?:\.(?:test|spec)|(?:^|\/)__tests__\/.*|(?:^|\/)(?:test|spec))\.[cm]?[jt]sx?$/,
  invoke: (run) => ({
    words: [
      ...run.suite.program,
      ...run.suite.flags,
      `--reporters=${placeReporter(run, "reporter.cjs", REPORTER)}`,
      "--coverage=false",
      `--bail=${run.bail ? 1 : 0}`,
      "--ci=true",
      ...(run.files ? ["--runTestsByPath"] : []),
    ],
  }),
  listen(run, configs) {
    const isTaken = /testResultsProcessor/.test(configs + run.suite.flags.join());
    if (isTaken || MAY_BE_SHARED.test(configs)) return undefined;
    placeReporter(run, "reporter.cjs", REPORTER);
    const args = [`--testResultsProcessor=${placeReporter(run, "processor.cjs", PROCESSOR)}`];
    return preloading(run, { name: "jest", args });
  },
  read: readLines,
};
