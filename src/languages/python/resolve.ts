import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { pythonPackages } from "../../../generated/python-packages.ts";
import { once } from "../../model/maps.ts";
import { type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";
import { PYTHON_MANIFEST } from "./manifest.ts";

const STANDARD = new Set(pythonPackages.standard.split(" "));

const squeezed = (name: string): string => name.toLowerCase().replace(/[-_.]/g, "");

/** Every name under a key that lists dependencies. */
function namesInToml(value: unknown, isListing = false): string[] {
  if (typeof value === "string") return isListing ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    ...(isListing ? [key] : []),
    ...namesInToml(item, isListing || /dependenc|packages$|^requires$/.test(key)),
  ]);
}

function declaredIn(path: string, text: string): string[] {
  let lines = text.replace(/#.*/g, "").split(/[\n"']/);
  try {
    if (/\.toml$|Pipfile$/.test(path)) lines = namesInToml(parseToml(text));
  } catch {
    // Its quoted words then stand in for the list, and the project's own tools report the syntax.
  }
  return lines.flatMap((line) => /^[\s-]*([A-Za-z][\w.-]*)/.exec(line)?.[1] ?? []).map(squeezed);
}

export class PythonResolver {
  private readonly tree: ProjectFiles;

  constructor(tree: ProjectFiles) {
    this.tree = tree;
  }

  private readonly manifests = once(() =>
    this.tree.paths().filter((path) => PYTHON_MANIFEST.test(path)),
  );
  private readonly declared = once(() =>
    this.manifests().flatMap((path) => declaredIn(path, this.tree.text(path) ?? "")),
  );
  private readonly projectRoots = once(() =>
    [".", ...this.manifests().map(posix.dirname)].flatMap((folder) => [
      folder,
      posix.join(folder, "src"),
    ]),
  );
  private readonly codeFolders = once(
    () =>
      new Set(
        this.tree
          .paths()
          .filter((path) => path.endsWith(".py"))
          .flatMap((path) => foldersUp(posix.dirname(path))),
      ),
  );

  /** `from package import a, b` leads to the package, or to those of the names that are modules. */
  resolve(from: string, specifier: string, names: string[]): Target[] {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const module = specifier.slice(dots).replaceAll(".", "/");
    const [top = ""] = module.split("/");
    if (dots === 0 && STANDARD.has(top)) return [{ is: "package", name: module }];
    // A script's own folder is on the path, but a package's is not.
    const own = foldersUp(posix.dirname(from)).filter(
      (folder) => !this.tree.has(posix.join(folder, "__init__.py")),
    );
    const roots =
      dots > 0
        ? [posix.join(posix.dirname(from), "../".repeat(dots - 1))]
        : [...own, ...this.projectRoots()];
    for (const root of roots) {
      const path = posix.join(root, module);
      const found = (names.length > 0 ? names : ["*"]).map(
        (name) => this.fileAt(posix.join(path, name)) ?? this.fileAt(path),
      );
      const files = [...new Set(found)]
        .filter((file) => file !== undefined)
        .filter((file) => file !== from);
      if (found.some(Boolean) && (files.length > 0 || dots > 0))
        return files.map((file) => ({ is: "file", path: file }));
      if (names.length === 0 && this.codeFolders().has(path)) return [];
    }
    if (
      dots > 0 ||
      (!this.isDeclared(top) && roots.some((root) => this.codeFolders().has(posix.join(root, top))))
    )
      return [UNRESOLVED];
    return [
      {
        is: "package",
        name: module,
        undeclared: this.manifests().length === 0 || this.isDeclared(top) ? undefined : top,
      },
    ];
  }

  private fileAt(path: string): string | undefined {
    return [posix.join(path, "__init__.py"), `${path}.py`, `${path}.pyi`].find((one) =>
      this.tree.has(one),
    );
  }

  /** A distribution's name most often holds its module's, as PyYAML and python-dotenv do. */
  private isDeclared(module: string): boolean {
    const wanted = [module, ...(pythonPackages.providedBy[module] ?? [])].map(squeezed);
    return this.declared().some((name) => wanted.some((one) => name.includes(one)));
  }
}
