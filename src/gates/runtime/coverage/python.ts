import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { groupBy } from "../../../model/maps.ts";
import { namesIn } from "../../../system/storage/files.ts";
import type { Candidate } from "./changed-functions.ts";

/*
 * Loaded into each Python process of the app. A first call makes an empty file at once, so nothing
 * depends on how a process ends, and forked workers share no handle.
 */
const SITECUSTOMIZE = `
import os, sys

def _watch():
    here = os.path.dirname(os.path.abspath(__file__))
    wanted = dict((os.path.realpath(path), functions) for path, functions in _WANTED.items())
    names = set(one[0] for functions in wanted.values() for one in functions)
    waiting = set(one[3] for functions in wanted.values() for one in functions)
    seen = set()

    def mark(name):
        try:
            os.close(os.open(os.path.join(here, name), os.O_CREAT | os.O_WRONLY, 0o666))
        except OSError:
            pass

    def note(code):
        key = (code.co_filename, code.co_firstlineno, code.co_name)
        if key in seen:
            return
        seen.add(key)
        for name, first, last, number in wanted.get(os.path.realpath(code.co_filename), ()):
            if name == code.co_name and first <= code.co_firstlineno <= last:
                mark("ran-%d" % number)
                waiting.discard(number)

    def on_start(code, offset):
        if code.co_name in names:
            note(code)
        return monitoring.DISABLE

    def on_event(frame, event, arg):
        if event == "call" and frame.f_code.co_name in names:
            note(frame.f_code)
            if not waiting:
                threading.setprofile(None)
                sys.setprofile(None)

    monitoring = getattr(sys, "monitoring", None)
    # The other ids are set aside for debuggers, coverage tools and profilers.
    free = [tool for tool in (4, 3) if monitoring and monitoring.get_tool(tool) is None]
    if free:
        monitoring.use_tool_id(free[0], "notyet")
        monitoring.register_callback(free[0], monitoring.events.PY_START, on_start)
        monitoring.set_events(free[0], monitoring.events.PY_START)
    else:
        import threading
        threading.setprofile(on_event)
        sys.setprofile(on_event)
    mark("started")

def _chain():
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != here]
    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", own)

try:
    _watch()
except Exception:
    # The app must start all the same, and the missing mark tells that nothing was measured.
    pass
_chain()
`;

const isPython = ({ file }: Candidate): boolean => /\.pyw?$/.test(file);

/** Which of the changed Python functions are called in the app's processes. */
export class PythonCoverage {
  readonly env: Record<string, string> = {};
  private readonly folder: string;
  private readonly candidates: Candidate[];

  constructor(
    folder: string,
    candidates: Candidate[],
    projectRoot: string,
    env: Record<string, string>,
  ) {
    this.folder = folder;
    this.candidates = candidates.filter(isPython);
    if (this.candidates.length === 0) return;
    const describe = (one: Candidate): (string | number)[] => {
      const ownName = one.name.replace(/.*\./, "");
      return [ownName, one.firstLine ?? one.line, one.line, this.candidates.indexOf(one)];
    };
    const byFile = groupBy(this.candidates, ({ file }) => join(projectRoot, file));
    const wanted = Object.fromEntries(
      [...byFile].map(([path, some]) => [path, some.map(describe)]),
    );
    // This JSON is a Python literal too, which spares each process the import of a parser.
    writeFileSync(
      join(folder, "sitecustomize.py"),
      `_WANTED = ${JSON.stringify(wanted)}${SITECUSTOMIZE}`,
    );
    const inherited = env.PYTHONPATH ?? process.env.PYTHONPATH;
    this.env.PYTHONPATH = inherited ? folder + delimiter + inherited : folder;
  }

  async collect(): Promise<{ ran: Set<Candidate>; isComplete: boolean }> {
    const marks = new Set(namesIn(this.folder));
    const ran = this.candidates.filter((_, number) => marks.has(`ran-${number}`));
    return { ran: new Set(ran), isComplete: marks.has("started") };
  }
}
