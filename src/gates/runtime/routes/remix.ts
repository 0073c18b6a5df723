import { posix } from "node:path";
import type { Term } from "../../../languages/contract/outline.ts";
import { isInside } from "../../../model/layout.ts";
import { joined, UNKNOWN, withColons } from "./address.ts";
import { flatRoutes, segmentsOf } from "./flat-files.ts";
import { NO_GET, type Project, type Route } from "./route.ts";

/** Gives the route's name for a file under `routes/`, if it is a route. Both have no extension. */
type Convention = (name: string) => string | undefined;

const MODULE = /\.(?:[jt]sx?|mdx?)$/;
const NOT_A_ROUTE = /\.(?:server|client|d)$|(?:^|\/)(?:\.|__)/;

const flat: Convention = (name) => /^([^/]+)(?:\/(?:route|index))?$/.exec(name)?.[1];

const plusFolders: Convention = (name) => {
  const dotted = name.replace(/\+\/_layout$/, "").replaceAll("+/", ".");
  return /^([^/]+)(?:\/(?:route|index|page|_?layout))?$/.exec(dotted)?.[1];
};

const autoRoutes: Convention = (name) => {
  if (/(?:^|\/)\+/.test(name)) return undefined;
  return name.replace(/[/.]_layout$/, "").replace(/(?<=^|\/)\(([^$)][^)]*)\)\//g, "_$1/");
};

function conventionOf({ dependsOn }: Project): Convention {
  if (dependsOn("react-router-auto-routes")) return autoRoutes;
  return dependsOn("remix-flat-routes") ? plusFolders : flat;
}

function fileRoutes(project: Project, folder: string, roots: string[]): Route[] {
  const convention = conventionOf(project);
  const modules = project.files.filter((file) => isInside(file, folder) && MODULE.test(file));
  const named = modules.flatMap((file) => {
    const stem = posix.relative(folder, file).replace(MODULE, "");
    const name = NOT_A_ROUTE.test(stem) ? undefined : convention(stem);
    return name ? [{ file, segments: segmentsOf(name) }] : [];
  });
  return flatRoutes(named, roots);
}

interface Entry {
  path?: Term;
  file?: Term;
  children?: Term;
}

function entryOf({ code }: Project, item: Term): Entry {
  if (item.is !== "call") {
    const [path, file, children] = ["path", "file", "children"].map((key) =>
      code.fieldOf(item, key),
    );
    return { path, file, children };
  }
  const [first, second] = item.args;
  const last = item.args.at(-1);
  const entries: Record<string, Entry> = {
    route: { path: first, file: second, children: last },
    index: { file: first },
    layout: { file: first, children: last },
    prefix: { path: first, children: last },
  };
  return entries[code.calleeOf(item)] ?? {};
}

function configuredRoutes(project: Project, config: string, roots: string[]): Route[] {
  const { code } = project;
  const folder = posix.dirname(config);
  const read = (
    list: Term | undefined,
    prefix: string,
    wrappers: string[],
    above: Term[],
  ): Route[] =>
    code.itemsOf(list).flatMap((item) => {
      if (above.includes(item)) return [];
      if (
        item.is === "call" &&
        /^(?:flatRoutes|autoRoutes|remixRoutesOptionAdapter)$/.test(code.calleeOf(item))
      ) {
        const named = code.textOf(code.fieldOf(item.args[0], "rootDirectory"));
        const found = fileRoutes(project, posix.join(folder, named ?? "routes"), wrappers);
        return found.map((one) => ({ ...one, ...withColons(joined(prefix, one.route)) }));
      }
      const entry = entryOf(project, item);
      const route = joined(prefix, entry.path ? (code.textOf(entry.path) ?? UNKNOWN) : "");
      const name = code.textOf(entry.file);
      const uses = name ? [posix.join(folder, name)] : [];
      const inner = read(entry.children, route, [...wrappers, ...uses], [...above, item]);
      const [file] = uses;
      if (!file || (!entry.path && entry.children)) return inner;
      return [
        { ...withColons(route), file, declaration: item, uses, wrappers, setUpBy: [config] },
        ...inner,
      ];
    });
  return read(code.sourceOf(config).outline.exports.get("default"), "/", roots, []);
}

/** Remix, and React Router as a framework. */
export function remixRoutes(project: Project): Route[] {
  const { code, files, inApp, dependsOn } = project;
  if (!dependsOn("@react-router/dev") && !dependsOn("@remix-run/react")) return [];
  const root = files.find((file) => /^(?:src\/)?[^/]+\/root\.[jt]sx?$/.test(inApp(file)));
  if (!root) return [];
  const folder = posix.dirname(root);
  const beside = (name: RegExp): string[] =>
    files.filter((file) => posix.dirname(file) === folder && name.test(file));
  const roots = [root, ...beside(/\/entry\.(?:client|server)\.[jt]sx?$/)];
  const [config] = beside(/\/routes\.[jt]s$/);
  const takesOnlyActions = (file: string): boolean => {
    const { exports } = code.sourceOf(file).outline;
    return exports.has("action") && !exports.has("default") && !exports.has("loader");
  };
  const routes = config
    ? configuredRoutes(project, config, roots)
    : fileRoutes(project, posix.join(folder, "routes"), roots);
  return routes.map((one) => ({
    ...one,
    obstacle: () => (takesOnlyActions(one.file) ? NO_GET : undefined),
  }));
}
