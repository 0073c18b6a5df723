import { posix } from "node:path";
import { type Edge, fileOf } from "../../graph/graph.ts";
import { isTestFile, moduleLanguageOf } from "../../languages/index.ts";
import { groupBy } from "../../model/maps.ts";
import { type Breach, breachAt } from "./breach.ts";

const isInPackage = (path: string): boolean => !!moduleLanguageOf(path).modules.isFolder;

/** The files of a Go or Java package use each other freely, so there a circle is one of packages. */
const unitOf = (path: string): string => (isInPackage(path) ? posix.dirname(path) : path);
const sourceOf = ({ from }: Edge): string => unitOf(from);
const targetOf = (edge: Edge): string => unitOf(fileOf(edge) as string);

/** Nothing imports a test, though it may stand in the folder of a package. */
const counts = (edge: Edge): boolean =>
  !isInPackage(edge.from) || (sourceOf(edge) !== targetOf(edge) && !isTestFile(edge.from));

/** Drops the files that nothing left imports, or that import nothing left: they are in no cycle. */
function core(edges: Edge[]): Edge[] {
  const [incoming, outgoing] = [groupBy(edges, targetOf), groupBy(edges, sourceOf)];
  const left = new Set(edges);
  const isLive = (group: Edge[] | undefined): boolean => !!group?.some((edge) => left.has(edge));
  for (const waiting = [...incoming.keys(), ...outgoing.keys()]; waiting.length > 0; ) {
    const file = waiting.pop() as string;
    if (isLive(incoming.get(file)) && isLive(outgoing.get(file))) continue;
    for (const edge of [...(incoming.get(file) ?? []), ...(outgoing.get(file) ?? [])])
      if (left.delete(edge)) waiting.push(sourceOf(edge), targetOf(edge));
  }
  return [...left];
}

/** Each import that closes a cycle, with the shortest such cycle. */
export function cyclesAmong(all: Edge[]): Breach[] {
  const edges = core(all.filter(counts));
  const next = new Map(
    [...groupBy(edges, sourceOf)].map(([file, own]) => [file, [...new Set(own.map(targetOf))]]),
  );
  return [...groupBy(edges, targetOf)].flatMap(([start, closing]) => {
    const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
    for (const [file] of cameFrom)
      for (const other of next.get(file) ?? []) if (!cameFrom.has(other)) cameFrom.set(other, file);
    return closing
      .filter((edge) => cameFrom.has(sourceOf(edge)))
      .map((edge) => {
        const cycle: string[] = [];
        for (
          let file: string | undefined = sourceOf(edge);
          file !== undefined;
          file = cameFrom.get(file)
        )
          cycle.unshift(file);
        const message = `closes the import cycle ${[sourceOf(edge), ...cycle].join(" → ")}`;
        const breach = breachAt(
          edge,
          message,
          "Move what these files share into one that imports none of them.",
        );
        return { ...breach, code: posix.basename(start), group: cycle.toSorted().join("\0") };
      });
  });
}
