import * as v from "valibot";
import { placeReporter, WRITE_LINE } from "./json-lines.ts";
import { MAY_BE_SHARED, preloading } from "./preload.ts";
import type { Report, Runner, TestResult } from "./suite.ts";
import { splitAtProgram } from "./words.ts";

const Json = v.object({
  testResults: v.array(
    v.object({
      name: v.string(),
      status: v.string(),
      assertionResults: v.array(
        v.object({ ancestorTitles: v.array(v.string()), title: v.string(), status: v.string() }),
      ),
    }),
  ),
});

const statusOf = (status: string): TestResult["status"] =>
  status === "passed" || status === "failed" ? status : "skipped";

function read(text: string | undefined): Report | undefined {
  if (!text) return undefined;
  const files = v.parse(Json, JSON.parse(text)).testResults;
  const isBroken = ({ status, assertionResults }: (typeof files)[number]): boolean =>
    status === "failed" && !assertionResults.some((test) => test.status === "failed");
  return {
    tests: files.flatMap(({ name: file, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => ({
        file,
        name: [...ancestorTitles, title].filter(Boolean).join(" > "),
        status: statusOf(status),
      })),
    ),
    brokenFiles: files.filter(isBroken).map(({ name }) => name),
  };
}

/** The JSON reporter would add a line to the output. Vitest 3 calls both hooks. */
const LISTENER = `${WRITE_LINE}
module.exports = class {
  onFinished(files = []) {
    if (this.hasWritten) return;
    this.hasWritten = true;
    const visit = (file, titles) => ({ name, tasks, result }) => {
      const status = { pass: "passed", fail: "failed" }[result?.state] ?? "skipped";
      if (tasks) tasks.forEach(visit(file, [...titles, name]));
      else write({ file, name: [...titles, name].join(" > "), status });
    };
    for (const { filepath, tasks, result } of files) {
      if (result?.errors?.length > 0) write({ broken: filepath });
      tasks.forEach(visit(filepath, []));
    }
    write({ ended: true });
  }
  onTestRunEnd(modules) {
    if (this.hasWritten) return;
    this.hasWritten = true;
    for (const module of modules) {
      const file = module.moduleId;
      if (module.errors().length > 0) write({ broken: file });
      for (const test of module.children.allTests()) {
        const { state } = test.result();
        write({ file, name: test.fullName, status: state === "pending" ? "skipped" : state });
      }
    }
    write({ ended: true });
  }
};`;

export const vitest: Runner = {
  name: "vitest",
  recognize(words) {
    const found = splitAtProgram(words, /^vitest$/);
    if (!found || /^(?:bench|list|init|typecheck)$/.test(found.args[0] ?? "")) return undefined;
    const args = found.args.filter((word) => !/^(?:run|watch|dev|related|--run)$/.test(word));
    return { program: found.program, args };
  },
  valued: /^(?:-[crt]|--(?:config|root|dir|project|exclude|workspace|outputFile.*|coverage\..*))$/,
  replaced: /^(?:-[uw]|--(?:reporter|outputFile.*|(?:no-)?coverage.*|update|watch|ui|bail))$/,
  testFile: /\.(?:test|spec)\.[cm]?[jt]sx?$/,
  invoke: ({ suite, bail, reportPath }) => ({
    words: [
      ...suite.program,
      "run",
      ...suite.flags,
      "--reporter=json",
      `--outputFile=${reportPath}`,
      "--coverage.enabled=false",
      `--bail=${bail ? 1 : 0}`,
    ],
  }),
  listen(run, configs) {
    if (/reporters\b/.test(configs) || MAY_BE_SHARED.test(configs)) return undefined;
    const isChosen = run.suite.flags.some((flag) => flag.startsWith("--reporter"));
    const own = `--reporter=${placeReporter(run, "listener.cjs", LISTENER)}`;
    return preloading(run, {
      name: "vitest",
      args: isChosen ? [own] : ["--reporter=default", own],
    });
  },
  read,
};
