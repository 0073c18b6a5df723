import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { placeReporter } from "./json-lines.ts";
import type { Run } from "./suite.ts";
import { programName } from "./words.ts";

/**
 * An editable install leads to the original by a path or by a finder of its own, so whatever is
 * found there is taken from the copy. `end` names what came from the original all the same.
 */
const SHARED = `
import importlib.util, json, os, sys

REPORT = os.path.join(os.path.dirname(__file__), "report")
HOME, ROOT = (os.path.realpath(os.environ["NOTYET_" + name]) + os.sep for name in ("HOME", "ROOT"))

def write(**line):
    with open(REPORT, "a") as report:
        report.write(json.dumps(line) + "\\n")

def is_original(path):
    if HOME == ROOT or not isinstance(path, str) or not os.path.isabs(path):
        return False
    path = os.path.realpath(path) + os.sep
    prefix = os.path.realpath(sys.prefix) + os.sep
    is_installed = "site-packages" in path or (prefix.startswith(HOME) and path.startswith(prefix))
    return path.startswith(HOME) and not path.startswith(ROOT) and not is_installed

def moved(path):
    return ROOT + os.path.realpath(path)[len(HOME):] if is_original(path) else path

class FromCopy:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec and is_original(spec.origin):
                if not os.path.exists(moved(spec.origin)):
                    raise ModuleNotFoundError("No module named " + repr(name), name=name)
                return importlib.util.spec_from_file_location(name, moved(spec.origin))
            if spec:
                return spec

def end():
    for module in list(sys.modules.values()):
        path = getattr(module, "__dict__", {}).get("__file__")
        if is_original(path):
            write(original=path)
    write(ended=True)

if HOME != ROOT:
    sys.path[:] = map(moved, sys.path)
    sys.meta_path.insert(0, FromCopy)
`;

/** The variables with which Python finds notyet's reporter, and a copy's source first. */
export function pythonVariables(run: Run): Record<string, string> {
  const { suite, root, cwd, scratch } = run;
  placeReporter(run, "notyet_report.py", SHARED);
  const home = suite.home ?? root;
  // The inside of a package would hide the standard modules of the same names.
  const sources = [join(cwd, "src"), cwd].filter(
    (folder) => home !== root && existsSync(folder) && !existsSync(join(folder, "__init__.py")),
  );
  const given = suite.env.PYTHONPATH ?? process.env.PYTHONPATH ?? "";
  const own = given.split(delimiter).map((path) => `${path}/`.replace(`${home}/`, `${root}/`));
  return {
    PYTHONPATH: [scratch, ...(given ? own : []), ...sources].join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    NOTYET_HOME: home,
    NOTYET_ROOT: root,
  };
}

/** Splits `python -m MODULE` from its arguments. */
export function splitAtModule(
  words: string[],
  module: string,
): { program: string[]; args: string[] } | undefined {
  const at = words.indexOf("-m") + 1;
  const isPython = /^(?:python[\d.]*|py|pypy3?)$/.test(programName(words[0]));
  if (!isPython || at === 0 || words[at] !== module) return undefined;
  return { program: words.slice(0, at + 1), args: words.slice(at + 1) };
}
