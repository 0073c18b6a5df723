import { regex } from "../model/regex.ts";
import { runProgram } from "../system/processes/run-program.ts";
import { placeReporter, readLines, WRITE_LINE } from "./json-lines.ts";
import { preloading } from "./preload.ts";
import type { Runner } from "./suite.ts";
import { programName } from "./words.ts";

/** The JUnit reporter names no files. A file that fails outside its tests is a test to Node. */
const REPORTER = `${WRITE_LINE}
const { resolve } = require("node:path");
module.exports = async function* (events) {
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const named = data.file ?? resolve(data.name);
    const file = named.startsWith("file:") ? require("node:url").fileURLToPath(named) : named;
    const hasFailed = type === "test:fail";
    const isOwnFailure = hasFailed && data.details?.error?.failureType !== "subtestsFailed";
    if (data.nesting === 0 && resolve(data.name) === file) {
      if (isOwnFailure) write({ broken: file });
    } else if (data.details?.type !== "suite" || isOwnFailure) {
      const name = [...titles.slice(0, data.nesting), data.name].join(" > ");
      const status = hasFailed ? "failed" : "passed";
      write({ file, name, status: data.skip || data.todo ? "skipped" : status });
    }
  }
  write({ ended: true });
};`;

export const node: Runner = {
  name: "node",
  recognize([program = "", ...args]) {
    if (!/^(?:node|tsx)$/.test(programName(program)) || !args.includes("--test")) return undefined;
    return { program: [program, "--test"], args: args.filter((word) => word !== "--test") };
  },
  valued:
    /^(?:-r|--(?:require|import|(?:experimental-)?loader|env-file|tsconfig|test-global-setup))$/,
  replaced: regex`
    ^--(?:test-reporter.*|experimental-test-coverage|test-coverage.*|test-update-snapshots
    |watch)$
  `,
  testFile: regex`
    (?:[._-](?:test|spec)|(?:^|\/)test(?:-[^/]*|\/(?!.*(?:fixtures?|support
    |helpers?)\b).*)?)\.[cm]?[jt]sx?$
  `,
  invoke: (run) => ({
    words: [
      ...run.suite.program,
      ...run.suite.flags,
      `--test-reporter=${placeReporter(run, "reporter.cjs", REPORTER)}`,
    ],
  }),
  listen(run) {
    if (run.suite.flags.some((flag) => flag.startsWith("--test-reporter"))) return undefined;
    const major = Number.parseInt(runProgram("node", ["-v"], run.cwd).stdout.slice(1), 10);
    if (!(major >= 20)) return undefined;
    const usual = major >= 23 ? "spec" : "tap";
    const options = [usual, placeReporter(run, "reporter.cjs", REPORTER)].map(
      (reporter) => `--test-reporter=${reporter} --test-reporter-destination=stdout`,
    );
    return preloading(run, { options });
  },
  read: readLines,
};
