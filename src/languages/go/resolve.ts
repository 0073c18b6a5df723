import { join, posix } from "node:path";
import { cached, groupBy, once } from "../../model/maps.ts";
import { namesIn } from "../../system/storage/files.ts";
import { type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";
import { directives } from "./manifest.ts";

interface Place {
  path: string;
  folder: string;
}

interface Module extends Place {
  requires: string[];
  replacements: Place[];
}

const NOT_BUILT = /(?:^|\/)(?:vendor|testdata)\//;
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

const firstWords = (text: string, directive: string): string[] =>
  directives(text, directive).map(([word = ""]) => word);

/** The modules that a go.mod or go.work takes from a folder. */
function replacementsIn(path: string, text: string): Place[] {
  return directives(text, "replace").flatMap((words) => {
    const target = words[words.indexOf("=>") + 1] ?? "";
    const folder = posix.join(posix.dirname(path), target).replace(/\/$/, "");
    return target.startsWith(".") ? [{ path: words[0] ?? "", folder }] : [];
  });
}

function moduleOf(path: string, text: string): Module {
  return {
    path: firstWords(text, "module")[0] ?? "",
    folder: posix.dirname(path),
    requires: firstWords(text, "require"),
    replacements: replacementsIn(path, text),
  };
}

const isUnder = (specifier: string, module: string): boolean =>
  `${specifier}/`.startsWith(`${module}/`);

export class GoResolver {
  private readonly tree: ProjectFiles;
  private readonly declared = new Map<string, Set<string>>();
  private readonly built = new Map<string, string[]>();
  private readonly workspaces = new Map<Module, { members: Module[]; replacements: Place[] }>();

  constructor(tree: ProjectFiles) {
    this.tree = tree;
  }

  private readonly modules = once(() =>
    this.tree
      .paths()
      .filter((path) => posix.basename(path) === "go.mod" && !/(?:^|\/)vendor\//.test(path))
      .map((path) => moduleOf(path, this.tree.text(path) ?? "")),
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
    const all = this.filesIn(folder);
    if (name) {
      const files = all.filter((path) => this.declares(path, name));
      return files.length > 0 ? files.map((path) => ({ is: "file", path })) : [UNRESOLVED];
    }
    if (all.length > 0) return all.map((path) => ({ is: "file", path, folder }));
    return this.generatedIn(folder) ?? [UNRESOLVED];
  }

  private filesIn(folder: string): string[] {
    return cached(this.built, folder, () =>
      (this.packages().get(folder) ?? []).filter((path) => !this.isLeftOut(path)),
    );
  }

  /** A generator stands beside the package that it writes, and is no part of it. */
  private isLeftOut(path: string): boolean {
    return /^\/\/go:build ignore\b/m.test(this.tree.text(path) ?? "");
  }

  private generatedIn(folder: string): Target[] | undefined {
    const path = namesIn(join(this.tree.root, folder))
      .map((name) => posix.join(folder, name))
      .find((one) => one.endsWith(".go") && !this.tree.has(one) && this.tree.hasIgnored(one));
    return path ? [{ is: "file", path, folder }] : undefined;
  }

  private declares(path: string, name: string): boolean {
    return cached(this.declared, path, () => declaredIn(this.tree.text(path) ?? "")).has(name);
  }

  private moduleAt(from: string): Module | undefined {
    return foldersUp(posix.dirname(from))
      .map((folder) => this.modules().find((one) => one.folder === folder))
      .find(Boolean);
  }

  /** The modules that are built together with this one, and what their go.work replaces. */
  private workspaceOf(own: Module): { members: Module[]; replacements: Place[] } {
    return cached(this.workspaces, own, () => {
      const path = foldersUp(own.folder)
        .map((folder) => posix.join(folder, "go.work"))
        .find((one) => this.tree.text(one) !== undefined);
      if (!path) return { members: [own], replacements: own.replacements };
      const text = this.tree.text(path) ?? "";
      const used = firstWords(text, "use").map((folder) =>
        posix.join(posix.dirname(path), folder).replace(/\/$/, ""),
      );
      const members = used.includes(own.folder)
        ? this.modules().filter(({ folder }) => used.includes(folder))
        : [own];
      const replacements = members.flatMap((member) => member.replacements);
      return { members, replacements: [...replacementsIn(path, text), ...replacements] };
    });
  }

  private folderOf(from: string, specifier: string): string | undefined {
    const own = this.moduleAt(from);
    const { members = [], replacements = [] } = own ? this.workspaceOf(own) : {};
    // Of several modules with one path, as examples have, a file means those of its own build.
    const [place] = [...members, ...replacements, ...this.modules()]
      .filter(({ path }) => isUnder(specifier, path))
      .sort((a, b) => b.path.length - a.path.length);
    if (!place || place.folder.startsWith("..")) return undefined;
    const isRequired = own?.requires.some(
      (one) => one.length > place.path.length && isUnder(specifier, one),
    );
    return isRequired ? undefined : posix.join(place.folder, specifier.slice(place.path.length));
  }

  private undeclared(from: string, specifier: string): string | undefined {
    const isStandard = !/^[^/]*\./.test(specifier);
    const own = isStandard || NOT_BUILT.test(from) ? undefined : this.moduleAt(from);
    if (!own || this.isLeftOut(from)) return undefined;
    const isDeclared = this.workspaceOf(own).members.some(({ requires }) =>
      requires.some((one) => isUnder(specifier, one)),
    );
    return isDeclared ? undefined : specifier;
  }
}
