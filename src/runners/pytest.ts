import { join } from "node:path";
import { regex } from "../model/regex.ts";
import { placeReporter, readLines } from "./json-lines.ts";
import { pythonVariables, splitAtModule } from "./python.ts";
import type { Runner } from "./suite.ts";
import { programName } from "./words.ts";

/** The JUnit report has dotted names in place of files. */
const PLUGIN = `
import os
from notyet_report import end, write

# A pytest that a test starts is not the suite.
if "PYTEST_ADDOPTS" in os.environ:
    os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace(" -p notyet_pytest", "")

class Reporter:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.statuses = {}

    def file(self, node):
        return os.path.join(self.root, node.partition("::")[0])

    def pytest_collectreport(self, report):
        if report.failed:
            write(broken=self.file(report.nodeid))

    def pytest_runtest_logreport(self, report):
        is_news = report.when == "call" or not report.passed
        if is_news and self.statuses.get(report.nodeid) != "failed":
            is_known = report.outcome in ("passed", "failed", "skipped")
            self.statuses[report.nodeid] = report.outcome if is_known else "skipped"

    def pytest_sessionfinish(self, exitstatus):
        for node, status in self.statuses.items():
            name = node.partition("::")[2].replace("::", " > ")
            write(file=self.file(node), name=name, status=status)
        if exitstatus not in (3, 4):
            end()

def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(config))
`;

export const pytest: Runner = {
  name: "pytest",
  recognize: (words) =>
    /^py\.?test(?:-3)?$/.test(programName(words[0]))
      ? { program: words.slice(0, 1), args: words.slice(1) }
      : splitAtModule(words, "pytest"),
  valued: /^(?:-[ckmpoW]|--(?:rootdir|ignore(?:-glob)?|deselect|confcutdir|cov|cov-config|ds))$/,
  replaced: regex`
    ^(?:-x|--(?:cov.*|no-cov.*|junit-?xml|exitfirst|maxfail|snapshot-update|inline-snapshot
    |lf|last-failed))$
  `,
  testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/,
  invoke(run) {
    placeReporter(run, "notyet_pytest.py", PLUGIN);
    return {
      words: [
        ...run.suite.program,
        ...run.suite.flags,
        ...["-p", "notyet_pytest", "-o", `cache_dir=${join(run.scratch, "cache")}`],
        "--continue-on-collection-errors",
        `--maxfail=${run.bail ? 1 : 0}`,
      ],
      env: pythonVariables(run),
    };
  },
  listen(run) {
    if (run.suite.program.some((word) => /^-[IE]/.test(word))) return undefined;
    placeReporter(run, "notyet_pytest.py", PLUGIN);
    const given = run.suite.env.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS ?? "";
    const { PYTHONDONTWRITEBYTECODE: _, ...variables } = pythonVariables(run);
    return { ...variables, PYTEST_ADDOPTS: `${given} -p notyet_pytest` };
  },
  read(text, output, { files }) {
    const hasBrokenSetUp = files && output.includes("while loading conftest");
    return readLines(text) ?? (hasBrokenSetUp ? { tests: [], brokenFiles: files } : undefined);
  },
};
