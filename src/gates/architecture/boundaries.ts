import { posix } from "node:path";
import type { Entry } from "../../config/architecture.ts";
import { globMatcher, moduleFinder } from "../../config/globs.ts";
import { type Edge, fileOf } from "../../graph/graph.ts";
import { moduleLanguageOf } from "../../languages/index.ts";
import {
  type Breach,
  breachAt,
  edgesFrom,
  forWholePackage,
  nameOf,
  type Project,
  quoted,
  targetMatcher,
} from "./breach.ts";
import { cyclesAmong } from "./cycles.ts";

type Boundary = Entry<"boundaries">;

/** The import of a module's entry, spelt as the faulty one is. */
function rightImport(
  { from, to, import: { specifier } }: Edge,
  inner: string,
  module: string,
  entry: string,
): string {
  const { separator, writtenEnding } = moduleLanguageOf(from).modules;
  const parts = specifier.split(separator);
  const at = parts.lastIndexOf(posix.basename(module));
  if (at < 0 || entry.includes("*") || inner === "") return posix.join(module, entry);
  if (to.is === "file" && to.folder && separator === "/")
    return posix.join(...parts.slice(0, at + 1), entry.replace(/\/?[^/]*\.\w+$|\/$/, ""));
  const ending = writtenEnding?.exec(specifier)?.[0] ?? "";
  const stem = entry.replace(/\.\w+$/, "");
  return [
    ...parts.slice(0, at + 1),
    ...(/^(?:index|__init__)$/.test(stem) && !ending ? [] : [stem + ending]),
  ].join(separator);
}

function pastEntries(edges: Edge[], modules: string[], entry: string[]): Breach[] {
  const moduleOf = moduleFinder(modules);
  const isEntry = globMatcher(entry);
  const entersRightly = forWholePackage(edges, (edge) => {
    const target = fileOf(edge) ?? "";
    return isEntry(target.slice((moduleOf(target) ?? "").length + 1));
  });
  return edges.flatMap((edge) => {
    const target = fileOf(edge);
    const module = target && moduleOf(target);
    if (!target || !module || module === moduleOf(edge.from)) return [];
    const inner = target.slice(module.length + 1);
    if (entersRightly(edge)) return [];
    if (!entry[0])
      return breachAt(
        edge,
        `imports ${nameOf(edge)}, though the module ${module} has no entry`,
        "Move what both need to a place outside the modules.",
      );
    const fix =
      `Import it from "${rightImport(edge, inner, module, entry[0])}", ` +
      `and export it in ${posix.join(module, entry[0])}.`;
    return breachAt(
      edge,
      `imports ${nameOf(edge)}, past the entry of the module ${module} (entry: ${quoted(entry)})`,
      fix,
    );
  });
}

async function offTheLists(
  edges: Edge[],
  { from = [], deny = [], allow }: Boundary,
): Promise<Breach[]> {
  const denies = await targetMatcher(deny);
  const allowance = await targetMatcher(allow ?? []);
  const allows = forWholePackage(edges, (edge) => !!allowance(edge));
  const isImporter = globMatcher(from);
  const isOwn = forWholePackage(edges, (edge) => isImporter(fileOf(edge) ?? ""));
  const advice = allow
    ? `Import only from ${quoted(allow)}.`
    : "Reach it through a file that may import it, or take it as a parameter.";
  return edges.flatMap((edge) => {
    const [denial, target] = [denies(edge), fileOf(edge)];
    if (denial && !allows(edge))
      return breachAt(
        edge,
        `imports ${nameOf(edge)} (from: ${quoted(from)}, deny: \`${denial}\`)`,
        advice,
      );
    // Beside `deny`, `allow` lists its exceptions.
    const isUnlisted = allow && deny.length === 0 && target && !allows(edge) && !isOwn(edge);
    return isUnlisted
      ? breachAt(edge, `imports ${nameOf(edge)}, which ${quoted(from)} is not allowed`, advice)
      : [];
  });
}

function upTheLayers(edges: Edge[], layers: string[][]): Breach[] {
  const matchers = layers.map(globMatcher);
  const layerOf = (path: string | undefined): number =>
    path === undefined ? -1 : matchers.findIndex((matches) => matches(path));
  const pointsDown = forWholePackage(edges, (edge) => layerOf(fileOf(edge)) >= layerOf(edge.from));
  return edges.flatMap((edge) => {
    const [own, other] = [layerOf(edge.from), layerOf(fileOf(edge))];
    if (other < 0 || pointsDown(edge)) return [];
    const [lower, upper] = [own, other].map((at) => quoted(layers[at] ?? []));
    return breachAt(
      edge,
      `imports ${nameOf(edge)}, but the layer ${lower} lies below ${upper}`,
      `Move what it needs down into ${lower}, or have the upper layer pass it in.`,
    );
  });
}

/** The files whose imports an entry judges. */
export const importersOf = ({ from, layers, noCycles }: Boundary): ((path: string) => boolean) =>
  globMatcher(from ?? noCycles ?? layers?.flat().filter((glob) => !glob.startsWith("!")) ?? ["**"]);

export async function checkBoundary(boundary: Boundary, project: Project): Promise<Breach[]> {
  const { modules, entry = [], layers, noCycles, allowTypeImports } = boundary;
  const isImporter = importersOf(boundary);
  const edges = await edgesFrom(project, project.paths.filter(isImporter), allowTypeImports);
  if (modules) return pastEntries(edges, modules, entry);
  if (layers) return upTheLayers(edges, layers);
  return noCycles
    ? cyclesAmong(edges.filter(({ to }) => to.is === "file"))
    : offTheLists(edges, boundary);
}
