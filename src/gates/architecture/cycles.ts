import { posix } from "node:path";
import { type Edge, fileOf } from "../../graph/graph.ts";
import { groupBy } from "../../model/maps.ts";
import { type Breach, breachAt } from "./breach.ts";

/** Drops the files that nothing left imports, or that import nothing left: they are in no cycle. */
function core(edges: Edge[]): Edge[] {
  const [incoming, outgoing] = [
    groupBy(edges, fileOf),
    groupBy(edges, ({ from }): string | undefined => from),
  ];
  const left = new Set(edges);
  const isLive = (group: Edge[] | undefined): boolean => !!group?.some((edge) => left.has(edge));
  for (const waiting = [...incoming.keys(), ...outgoing.keys()]; waiting.length > 0; ) {
    const file = waiting.pop();
    if (isLive(incoming.get(file)) && isLive(outgoing.get(file))) continue;
    for (const edge of [...(incoming.get(file) ?? []), ...(outgoing.get(file) ?? [])])
      if (left.delete(edge)) waiting.push(edge.from, fileOf(edge));
  }
  return [...left];
}

/** Each import that closes a cycle, with the shortest such cycle. */
export function cyclesAmong(all: Edge[]): Breach[] {
  const edges = core(all);
  const next = new Map(
    [...groupBy(edges, ({ from }) => from)].map(([file, own]) => [
      file,
      [...new Set(own.map((edge) => fileOf(edge) as string))],
    ]),
  );
  return [...groupBy(edges, (edge) => fileOf(edge) as string)].flatMap(([start, closing]) => {
    const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
    for (const [file] of cameFrom)
      for (const other of next.get(file) ?? []) if (!cameFrom.has(other)) cameFrom.set(other, file);
    return closing
      .filter(({ from }) => cameFrom.has(from))
      .map((edge) => {
        const cycle: string[] = [];
        for (
          let file: string | undefined = edge.from;
          file !== undefined;
          file = cameFrom.get(file)
        )
          cycle.unshift(file);
        const message = `closes the import cycle ${[edge.from, ...cycle].join(" → ")}`;
        const breach = breachAt(
          edge,
          message,
          "Move what these files share into one that imports none of them.",
        );
        return { ...breach, code: posix.basename(start), group: cycle.toSorted().join("\0") };
      });
  });
}
