import { placeReporter, readLines, WRITE_LINE } from "./json-lines.ts";
import { preloading } from "./preload.ts";
import type { Runner } from "./suite.ts";
import { splitAtProgram } from "./words.ts";

/** Before Mocha 9, the JSON reporter shares its stream with whatever the tests print. */
const REPORTER = `${WRITE_LINE}
module.exports = function (runner) {
  const note = (status) => (test) => {
    const file = test.file || test.parent?.file || test.ctx?.currentTest?.file || "";
    write({ file, name: test.titlePath().join(" > "), status });
  };
  runner.on("pass", note("passed")).on("fail", note("failed")).on("pending", note("skipped"));
  runner.on("end", () => write({ ended: true }));
};`;

/** Mocha takes one reporter only, so this one joins the run as that announces its start. */
const JOIN = `
const { prototype } = require("node:events");
const { emit } = prototype;
prototype.emit = function (event, ...rest) {
  if (event === "start" && this.suite?.root) {
    prototype.emit = emit;
    require("./reporter.cjs")(this);
  }
  return emit.call(this, event, ...rest);
};`;

const LOAD_ERROR = /Exception during run|^\w*Error\b(?!: No test files)/m;

export const mocha: Runner = {
  name: "mocha",
  recognize: (words) => splitAtProgram(words, /^(?:_|ts-)?mocha$/),
  valued: /^(?:-[rgfRpn]|--(?:require|config|package|file|ignore|exclude|grep|import|loader))$/,
  replaced: /^(?:-[ROwb]|--(?:reporter(?:-options?)?|watch|bail))$/,
  testFile:
    /(?:\.(?:test|spec)|(?:^|\/)test\/(?!.*(?:fixtures?|support|helpers?)\b).*)\.[cm]?[jt]sx?$/,
  invoke: (run) => ({
    words: [
      ...run.suite.program,
      ...run.suite.flags,
      `--reporter=${placeReporter(run, "reporter.cjs", REPORTER)}`,
      run.bail ? "--bail" : "--no-bail",
    ],
  }),
  listen(run) {
    placeReporter(run, "reporter.cjs", REPORTER);
    return preloading(run, { name: "_?mocha", code: JOIN });
  },
  read(text, output, { files }) {
    const report = readLines(text);
    if (report || text || !files || !LOAD_ERROR.test(output)) return report;
    // One file that does not load ends Mocha before any test, and it need not say which.
    const named = files.filter((file) => output.includes(file));
    return { tests: [], brokenFiles: named.length > 0 ? named : files };
  },
};
