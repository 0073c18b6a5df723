import type { Entry } from "../../config/architecture.ts";
import { globMatcher } from "../../config/globs.ts";
import { type Edge, fileOf } from "../../graph/graph.ts";
import { moduleLanguageOf } from "../../languages/index.ts";
import { groupBy } from "../../model/maps.ts";
import { type Breach, breachAt, edgesFrom, nameOf, type Project, targetMatcher } from "./breach.ts";

export async function checkImportPurity(
  { files, forbidImports, allowTypeImports }: Entry<"purity">,
  project: Project,
): Promise<Breach[]> {
  if (forbidImports.length === 0) return [];
  const isPure = globMatcher(files);
  const forbids = await targetMatcher(forbidImports);
  const counts = (edge: Edge): boolean => !(allowTypeImports && edge.import.isTypeOnly);
  const reached = await project.graph.loadReach(
    project.paths.filter(isPure),
    (edge) => counts(edge) && !forbids(edge),
  );
  const edges = await edgesFrom(project, [...reached], allowTypeImports);
  const importers = groupBy(edges, fileOf);

  // Backwards from each forbidden thing, so that each chain is a shortest one. A pure file answers
  // for its own imports.
  return [...groupBy(edges.filter(forbids), nameOf)].flatMap(([name, lasts]) => {
    const chains = new Map(lasts.map((edge) => [edge, [name]]));
    const seen = new Set<string>();
    for (const [{ from }, chain] of chains) {
      if (isPure(from) || seen.has(from)) continue;
      seen.add(from);
      for (const edge of importers.get(from) ?? [])
        if (!chains.has(edge)) chains.set(edge, [from, ...chain]);
    }
    const glob = forbids(lasts[0] as Edge) as string;
    const rule = `(forbidImports: \`${glob}\`)`;
    return [...chains]
      .filter(([{ from }]) => isPure(from))
      .map(([edge, chain]) =>
        chain.length === 1
          ? breachAt(
              edge,
              `imports ${name} ${rule}`,
              "Take what it needs as a parameter, and do this import in the caller.",
              name,
            )
          : breachAt(
              edge,
              `reaches ${name} through ${[edge.from, ...chain].join(" → ")} ${rule}`,
              `Move what it needs out of ${chain[0]} into a file that is pure, ` +
                "or take it as a parameter.",
              // Java imports each class of a library by itself, and one way to them is one fault.
              moduleLanguageOf(edge.from).modules.isFolder ? glob : name,
            ),
      );
  });
}
