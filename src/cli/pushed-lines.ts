import { diffArrays, parsePatch } from "diff";

const linesIn = (text: string): string[] => text.split("\n").map((line) => line.trim());

/** The new side of each hunk of a patch. */
function hunksOf(patch: string): { start: number; lines: string[] }[] {
  return (parsePatch(patch)[0]?.hunks ?? []).map(({ newStart, lines }) => ({
    start: newStart,
    lines: lines.filter((line) => /^[ +]/.test(line)).map((line) => line.slice(1).trim()),
  }));
}

function byDiff(own: string[], pushed: string[]): [number, number][] {
  let [ownLine, pushedLine] = [1, 1];
  return diffArrays(pushed, own).flatMap(({ added, removed, value }) => {
    const pairs = value.map((_, at): [number, number] => [ownLine + at, pushedLine + at]);
    if (!removed) ownLine += value.length;
    if (!added) pushedLine += value.length;
    return added || removed ? [] : pairs;
  });
}

/** Without the pushed file, a hunk is placed where it says, or in the one place that has it whole. */
function byHunks(own: string[], patch: string): [number, number][] {
  return hunksOf(patch).flatMap(({ start, lines }) => {
    const places = [...own.keys()].filter((from) =>
      lines.every((line, at) => own[from + at] === line),
    );
    const from = places.length === 1 ? (places[0] as number) + 1 : start;
    return lines.map((_, at): [number, number] => [from + at, start + at]);
  });
}

/**
 * For each line of a file that a pull request's patch shows, its number there. The two differ in a
 * checkout of the merge, and after edits that are not pushed.
 */
export function pushedLines(
  text: string,
  pushed: string | undefined,
  patch: string,
): Map<number, number> {
  const own = linesIn(text);
  const shown = new Map(
    hunksOf(patch).flatMap(({ start, lines }) => lines.map((line, at) => [start + at, line])),
  );
  const pairs = pushed === undefined ? byHunks(own, patch) : byDiff(own, linesIn(pushed));
  return new Map(
    pairs.filter(([line, there]) => shown.has(there) && shown.get(there) === own[line - 1]),
  );
}
