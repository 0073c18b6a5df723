import { posix } from "node:path";
import type { Architecture, Entry } from "../../config/architecture.ts";
import { globMatcher, moduleFinder } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import type { FactStore, Probe } from "../../graph/facts.ts";
import { Graph } from "../../graph/graph.ts";
import type { Tree } from "../../graph/tree.ts";
import type { Unchecked } from "../../model/finding.ts";
import { CONFIG, isInside } from "../../model/layout.ts";
import { digest } from "../../system/digest.ts";
import { checkBoundary, importersOf } from "./boundaries.ts";
import { type Breach, breachAt, edgesFrom, oncePerImport, type Project } from "./breach.ts";
import { inspect } from "./code.ts";
import { checkNames } from "./names.ts";
import { checkImportPurity } from "./purity.ts";
import { checkStructure } from "./structure.ts";

export interface RuleBreach extends Breach {
  rule: string;
}

type CodeEntry = Entry<"purity"> | Entry<"conventions">;

const keyOf = (entry: object): string =>
  digest(JSON.stringify({ ...entry, why: undefined })).slice(0, 12);

function readsCode(entry: CodeEntry): boolean {
  const asks =
    "forbidGlobals" in entry
      ? entry.forbidGlobals.length > 0
      : entry.reexportsOnly || !!entry.exports || entry.requirePatterns.length > 0;
  return asks || entry.forbidPatterns.length > 0;
}

async function checkCode(entry: CodeEntry, { graph, paths }: Project): Promise<Breach[]> {
  const files = readsCode(entry) ? paths.filter(globMatcher(entry.files)) : [];
  const key = keyOf(entry);
  await graph.load(files);
  return files.flatMap((file) =>
    (graph.facts.get(file)?.spots[key] ?? []).map(({ message, fix, code, ...place }) => ({
      file,
      place,
      message,
      fix,
      code,
      owner: place.end === 0 ? file : undefined,
    })),
  );
}

function unmatchedGlobs(
  architecture: Architecture,
  policy: Policy,
  { graph: { tree } }: Project,
): RuleBreach[] {
  const isPath = (glob: string): boolean =>
    glob.includes("/") && tree.folders().has(glob.split("/")[0] ?? "");
  // A place that `structure` allows is no slip of the pen, though it may still be empty.
  const allowedPlaces = architecture.structure.flatMap(({ modules, allow = [] }) =>
    modules.flatMap((module) => allow.map((place) => `${module}/${place}`)),
  );
  return Object.entries(architecture).flatMap(([section, entries]) =>
    entries.flatMap((entry, at) =>
      Object.entries(entry).flatMap(([key, value]) => {
        const namesTargets =
          /^(?:deny|forbidImports)$/.test(key) || (key === "allow" && section === "boundaries");
        const globs =
          namesTargets || /^(?:modules|files|from|layers|noCycles)$/.test(key)
            ? ([value ?? []].flat(2) as string[])
            : [];
        const dead = globs.filter(
          (glob) =>
            !glob.startsWith("!") &&
            !allowedPlaces.includes(glob) &&
            (!namesTargets || isPath(glob)) &&
            !tree.paths().some((key === "modules" ? moduleFinder : globMatcher)([glob])),
        );
        return dead.map((glob) => {
          const place = {
            start: 0,
            end: 0,
            column: 1,
            line: policy.lineOf(["architecture", section, at, key]),
          };
          return {
            rule: "unmatched-glob",
            file: CONFIG,
            place,
            message: `\`${glob}\` in ${section}.${key} matches no file`,
            fix: "",
            code: `${section} ${key} ${glob}`,
            isLack: true,
          };
        });
      }),
    ),
  );
}

async function importFaults(
  { purity, boundaries }: Architecture,
  project: Project,
  mayLackPackages: string[],
): Promise<RuleBreach[]> {
  const judged = [
    ...purity
      .filter(({ forbidImports }) => forbidImports.length > 0)
      .map(({ files }) => globMatcher(files)),
    ...boundaries.map(importersOf),
  ];
  const unresolved = (
    await edgesFrom(
      project,
      project.paths.filter((path) => judged.some((matches) => matches(path))),
      false,
    )
  ).filter(({ to }) => to.is === "unresolved");
  const edges = await edgesFrom(project, mayLackPackages, false);
  return [
    ...unresolved.map((edge) => ({
      ...breachAt(
        edge,
        `\`${edge.import.specifier}\` cannot be resolved, so no rule can judge it`,
        "",
      ),
      rule: "unresolved-import",
      isLack: true,
    })),
    ...edges.flatMap((edge) => {
      const name =
        edge.to.is === "package" && !edge.import.isOptional ? edge.to.undeclared : undefined;
      return name
        ? [
            {
              ...breachAt(edge, `imports \`${name}\`, which no manifest declares`, "", name),
              rule: "undeclared-dependency",
              isLack: true,
            },
          ]
        : [];
    }),
  ];
}

/** What `go mod vendor` copied is other people's code. */
function ownFiles(tree: Tree): string[] {
  const vendors = tree
    .paths()
    .filter((path) => /(?:^|\/)vendor\/modules\.txt$/.test(path))
    .map(posix.dirname);
  return tree.paths().filter((path) => !vendors.some((folder) => isInside(path, folder)));
}

/**
 * Every departure of a tree from the architecture. With a focus, only those files are searched for
 * undeclared packages.
 */
export async function evaluate(
  architecture: Architecture,
  policy: Policy,
  tree: Tree,
  store: FactStore,
  focus?: string[],
): Promise<{ breaches: RuleBreach[]; unchecked: Unchecked[] }> {
  const { structure, purity, boundaries, conventions } = architecture;
  const probes = [...purity, ...conventions]
    .filter(readsCode)
    .map((entry) => ({ key: keyOf(entry), run: inspect(entry), covers: globMatcher(entry.files) }));
  const graph = new Graph(tree, store, (path): Probe[] =>
    probes.filter(({ covers }) => covers(path)),
  );
  const project = { graph, paths: ownFiles(tree).filter((path) => !policy.ignores(path)) };
  const found: RuleBreach[][] = [];
  const add = (rule: string, entry: { why?: string | undefined }, breaches: Breach[]): void => {
    const key = keyOf(entry);
    const why = entry.why ? `. Why: ${entry.why.trim()}` : "";
    found.push(
      breaches.map((one) => ({
        ...one,
        rule,
        message: one.message + why,
        code: `${key} ${one.code}`,
        shape: one.shape && `${key} ${one.shape}`,
      })),
    );
  };
  for (const entry of structure) add("structure", entry, checkStructure(entry, project));
  for (const entry of purity)
    add("purity", entry, [
      ...oncePerImport(await checkImportPurity(entry, project)),
      ...(await checkCode(entry, project)),
    ]);
  for (const entry of boundaries)
    add("boundaries", entry, oncePerImport(await checkBoundary(entry, project)));
  for (const entry of conventions)
    add("conventions", entry, [
      ...checkNames(entry, project),
      ...(await checkCode(entry, project)),
    ]);
  found.push(
    await importFaults(architecture, project, focus ?? project.paths),
    unmatchedGlobs(architecture, policy, project),
  );
  const unchecked = [...graph.facts].flatMap(([file, { whyUnchecked }]): Unchecked[] =>
    whyUnchecked && !policy.ignores(file)
      ? [{ gate: "architecture", file, cause: whyUnchecked }]
      : [],
  );
  return { breaches: found.flat().filter(({ file }) => !policy.ignores(file)), unchecked };
}
