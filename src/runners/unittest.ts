import { placeReporter, readLines } from "./json-lines.ts";
import { pythonVariables, splitAtModule } from "./python.ts";
import type { Runner } from "./suite.ts";

/** unittest has no reporter. Files are chosen after its own discovery, which sets the path. */
const MAIN = `
import json, os, sys, unittest
from notyet_report import end, write

WANTED = json.loads(os.environ["NOTYET_FILES"])

def file_named(module):
    loaded = getattr(sys.modules.get(module), "__file__", None)
    stems = [os.path.join(folder, *module.split(".")) for folder in sys.path]
    paths = [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
    return os.path.realpath(loaded or next(filter(os.path.isfile, paths), module))

def is_stand_in(test):
    return type(test).__module__ == "unittest.loader"

def file_of(test):
    if is_stand_in(test):
        return file_named(test._testMethodName)
    if isinstance(test, unittest.TestCase):
        return file_named(type(test).__module__)
    owner = test.id().partition("(")[2].rstrip(")")
    return file_named(owner if owner in sys.modules else owner.rpartition(".")[0])

def each(suite):
    for test in suite:
        yield from each(test) if isinstance(test, unittest.TestSuite) else [test]

class Result(unittest.TextTestResult):
    started = []

    def startTest(self, test):
        super().startTest(test)
        self.started.append(test)

    def stopTestRun(self):
        whole = lambda test: getattr(test, "test_case", test)
        failed = [whole(test) for test, _ in self.failures + self.errors] + self.unexpectedSuccesses
        skipped = [test for test, _ in self.skipped + self.expectedFailures]
        statuses = {id(test): (test, "passed") for test in self.started}
        for status, tests in (("skipped", skipped), ("failed", failed)):
            statuses.update({id(test): (test, status) for test in tests if whole(test) is test})
        for test, status in statuses.values():
            if is_stand_in(test) and status == "failed":
                write(broken=file_of(test))
            else:
                name = test.id().replace(type(test).__module__ + ".", "", 1).replace(".", " > ")
                write(file=file_of(test), name=name, status=status)
        end()

class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run(self, suite):
        if WANTED is not None:
            is_wanted = lambda path: path in WANTED or path.endswith("__init__.py")
            suite = unittest.TestSuite(test for test in each(suite) if is_wanted(file_of(test)))
        return super().run(suite)

unittest.main(module=None, testRunner=Runner)
`;

export const unittest: Runner = {
  name: "unittest",
  recognize(words) {
    const found = splitAtModule(words, "unittest");
    if (found?.args[0] !== "discover") return found;
    return { program: [...found.program, "discover"], args: found.args.slice(1) };
  },
  valued: /^(?:-[sptk]|--(?:start-directory|pattern|top-level-directory))$/,
  replaced: /^(?:-f|--failfast)$/,
  testFile: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
  invoke(run) {
    placeReporter(run, "notyet_unittest.py", MAIN);
    const { program, flags } = run.suite;
    return {
      words: [
        ...program.map((word) => (word === "unittest" ? "notyet_unittest" : word)),
        ...flags,
        ...(run.bail ? ["-f"] : []),
      ],
      env: { ...pythonVariables(run), NOTYET_FILES: JSON.stringify(run.files ?? null) },
      keepsPaths: true,
    };
  },
  read(text, output, { files }) {
    // A module that is named on the line, and not discovered, ends the run if it raises.
    const didNotLoad = files && output.includes("in loadTestsFromName");
    return readLines(text) ?? (didNotLoad ? { tests: [], brokenFiles: files } : undefined);
  },
};
