import type { Workspace } from "./workspace.ts";

/** The files that Python's tools share, each with a section for the tool. */
const SHARED_FILES = ["pyproject.toml", "setup.cfg", "tox.ini"];

/** A tool's settings, from a file of its own or from its section of a shared one. */
function settingsOf(space: Workspace, tool: string, ownFiles: string[]): string | undefined {
  const section = new RegExp(`^\\[+(?:tool[.:])?${tool}[\\].].*(?:\\n(?!\\[).*)*`, "m");
  const own = ownFiles.map((name) => space.read(name));
  const shared = SHARED_FILES.map((name) => section.exec(space.read(name) ?? "")?.[0]);
  return [...own, ...shared].find((text) => text !== undefined);
}

const REQUIREMENTS = /^[\w-]*requirements[\w/-]*\.(?:txt|in)$/;
const MANIFESTS = ["Pipfile", "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"];

function testsOf(space: Workspace): string | undefined {
  const has = (pattern: RegExp): boolean => space.files.some((path) => pattern.test(path));
  const manifests = space.files.filter(
    (path) => REQUIREMENTS.test(path) || MANIFESTS.includes(path),
  );
  const isOwn = manifests.length > 0 || has(/^(?:tests?\/)?[^/]*\.py$/);
  const hasTests = space
    .pythonFiles()
    .some((path) => /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/.test(path));
  if (!isOwn || !hasTests) return undefined;
  const usesPytest =
    has(/(?:^|\/)conftest\.py$|^\.?pytest\.(?:ini|toml)$/) ||
    manifests.some((path) => space.read(path)?.includes("pytest"));
  if (usesPytest) return "-m pytest";
  if (space.files.includes("manage.py")) return "manage.py test";
  // pytest does not collect a file of that name.
  return space.files.includes("tests.py") ? "-m unittest tests" : "-m pytest";
}

function typeCheckOf(space: Workspace): string | undefined {
  const mypy = settingsOf(space, "mypy", ["mypy.ini", ".mypy.ini"]);
  if (mypy !== undefined)
    return /^(?:files|packages|modules)\s*=/m.test(mypy) ? "-m mypy" : "-m mypy .";
  if (settingsOf(space, "basedpyright", []) !== undefined) return "-m basedpyright";
  return settingsOf(space, "pyright", ["pyrightconfig.json"]) === undefined
    ? undefined
    : "-m pyright";
}

function lintOf(space: Workspace): string | undefined {
  if (settingsOf(space, "ruff", ["ruff.toml", ".ruff.toml"]) !== undefined)
    return "-m ruff check .";
  const sources = new Set(
    space.files.filter((path) => /^\w[\w./-]*\.py$/.test(path)).map((path) => path.split("/")[0]),
  );
  // Given the whole folder, these two would lint the virtualenv too.
  const paths = [...sources].join(" ");
  if (!paths) return undefined;
  if (settingsOf(space, "flake8", [".flake8"]) !== undefined) return `-m flake8 ${paths}`;
  return settingsOf(space, "pylint", [".pylintrc", "pylintrc"]) === undefined
    ? undefined
    : `-m pylint --recursive=y ${paths}`;
}

export function pythonCommands(
  space: Workspace,
): Record<"test" | "typecheck" | "lint", string | undefined> {
  const line = (args: string | undefined): string | undefined => args && `${space.python} ${args}`;
  return {
    test: line(testsOf(space)),
    typecheck: line(typeCheckOf(space)),
    lint: line(lintOf(space)),
  };
}
