import { posix } from "node:path";
import { cached, groupBy, once } from "../../model/maps.ts";
import { type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";

interface Module {
  path: string;
  folder: string;
  requires: string[];
}

const DECLARATION = /^(?:func(?: \((?:\w+ )?\*?(\w+)[^)]*\))?|type|var|const) (\w+(?:, \w+)*)/gm;
const GROUP = /^(?:type|var|const) \($([\s\S]*?)^\)/gm;

/** The names at a file's top level, with methods as `Type.name`. It trusts gofmt's layout. */
function declaredIn(text: string): Set<string> {
  const single = [...text.matchAll(DECLARATION)].map(([, type, names]) =>
    type ? `${type}.${names}` : names,
  );
  const grouped = [...text.matchAll(GROUP)].flatMap(
    ([, lines = ""]) => lines.match(/(?<=^(?:\t| {2,4}))\w+(?:, \w+)*/gm) ?? [],
  );
  return new Set([...single, ...grouped].flatMap((names = "") => names.split(", ")));
}

function moduleOf(path: string, text: string): Module {
  return {
    path: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? "",
    folder: posix.dirname(path),
    requires: [...text.matchAll(/^(?:require)?\s+"?([^\s"]+)"?\s+v\d/gm)].map(
      ([, name]) => name as string,
    ),
  };
}

const isUnder = (specifier: string, module: string): boolean =>
  `${specifier}/`.startsWith(`${module}/`);

export class GoResolver {
  private readonly tree: ProjectFiles;
  private readonly declared = new Map<string, Set<string>>();

  constructor(tree: ProjectFiles) {
    this.tree = tree;
  }

  /** The longest path first, since a module may lie inside another. */
  private readonly modules = once(() =>
    this.tree
      .paths()
      .filter((path) => posix.basename(path) === "go.mod")
      .map((path) => moduleOf(path, this.tree.text(path) ?? ""))
      .sort((a, b) => b.path.length - a.path.length),
  );

  private readonly packages = once(() =>
    groupBy(
      this.tree.paths().filter((path) => /(?<!_test)\.go$/.test(path)),
      posix.dirname,
    ),
  );

  /** A package leads to all its files, and `package#name` to the one that declares the name. */
  resolve(from: string, specifier: string): Target[] {
    const [module = "", name] = specifier.split("#");
    const folder = module === "." ? posix.dirname(from) : this.folderOf(from, module);
    if (folder === undefined)
      return [{ is: "package", name: module, undeclared: this.undeclared(from, module) }];
    const files = (this.packages().get(folder) ?? []).filter(
      (path) => !name || this.declares(path, name),
    );
    return files.length > 0 ? files.map((path) => ({ is: "file", path })) : [UNRESOLVED];
  }

  private declares(path: string, name: string): boolean {
    return cached(this.declared, path, () => declaredIn(this.tree.text(path) ?? "")).has(name);
  }

  private moduleAt(from: string): Module | undefined {
    return foldersUp(posix.dirname(from))
      .map((folder) => this.modules().find((one) => one.folder === folder))
      .find(Boolean);
  }

  private folderOf(from: string, specifier: string): string | undefined {
    const own = this.moduleAt(from);
    const module = this.modules().find(({ path }) => isUnder(specifier, path));
    // Of several modules with one path, as examples have, a file means its own.
    const { folder, path = "" } = (own?.path === module?.path ? own : module) ?? {};
    const isRequired = own?.requires.some(
      (one) => one.length > path.length && isUnder(specifier, one),
    );
    return folder === undefined || isRequired
      ? undefined
      : posix.join(folder, specifier.slice(path.length));
  }

  private undeclared(from: string, specifier: string): string | undefined {
    const isStandard = !/^[^/]*\./.test(specifier);
    const own = isStandard ? undefined : this.moduleAt(from);
    return own && !own.requires.some((one) => isUnder(specifier, one)) ? specifier : undefined;
  }
}
