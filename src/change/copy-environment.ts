import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { scratchFolder } from "../system/storage/scratch.ts";

/*
 * An editable install names the project's own folder, so Python would import the original from a
 * copy. This sends each such import to the copy, and then loads the sitecustomize that it hides.
 */
const SITECUSTOMIZE = `
import importlib.util, os, sys

ORIGINAL, COPY = os.environ["NOTYET_ORIGINAL"], os.environ["NOTYET_COPY"]

def moved(path):
    real = os.path.realpath(path)
    if not real.startswith(ORIGINAL + os.sep):
        return None
    twin = COPY + real[len(ORIGINAL):]
    # An environment inside the project is only linked from the copy.
    return twin if os.path.realpath(twin) != real else None

class Redirect:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        others = (one for one in sys.meta_path if one is not cls and hasattr(one, "find_spec"))
        if name in cls.asked:
            return None
        cls.asked.add(name)
        try:
            spec = next(filter(None, (one.find_spec(name, path, target) for one in others)), None)
        finally:
            cls.asked.discard(name)
        twin = spec and spec.has_location and moved(spec.origin)
        if not twin:
            return spec
        if not os.path.exists(twin):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        return importlib.util.spec_from_file_location(name, twin)

Redirect.asked = set()
sys.meta_path.insert(0, Redirect)
own = sys.modules.pop("sitecustomize", None)
sys.path[:] = [moved(entry) or entry for entry in sys.path if entry != os.path.dirname(__file__)]
try:
    import sitecustomize
except ImportError:
    pass
if own:
    sys.modules["sitecustomize"] = own
`;

/** The variables under which programs that run in a copy use the copy, and install nothing. */
export function copyEnvironment(
  original: string,
  copy: string,
  own: Record<string, string>,
): Record<string, string> {
  const hook = scratchFolder("python");
  writeFileSync(join(hook, "sitecustomize.py"), SITECUSTOMIZE);
  const pythonPath = own.PYTHONPATH ?? process.env.PYTHONPATH;
  return {
    PYTHONPATH: pythonPath ? hook + delimiter + pythonPath : hook,
    NOTYET_ORIGINAL: original,
    NOTYET_COPY: copy,
    // These would point the environment that the copy shares with the project at the copy.
    UV_NO_SYNC: "1",
    npm_config_verify_deps_before_run: "false",
    pnpm_config_verify_deps_before_run: "false",
  };
}
