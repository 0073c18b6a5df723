import { type Head, headAt, type Program } from "../../../flow/index.ts";
import { Lines } from "../../../model/lines.ts";
import { cached } from "../../../model/maps.ts";
import { hashesInPlace } from "./marks.ts";

/** What an edit did outside the bodies of a file's functions. */
export interface EditedHeads {
  /** Those that lost a line, and those that gained one beside their old lines. */
  altered: Head[];
  added: Head[];
  /** The file's lines that the edit left alone. */
  keptLines: string[];
  /** Whether a name at the top level was imported, and now comes from elsewhere. */
  isRebound(name: string): boolean;
}

const NO_CODE = /^\s*(?:\/[/*]|\*(?:[ /]|$)|# |[)\]}]*[,;]?\s*$)/;

interface Version {
  program: Program | undefined;
  lines: string[];
  hashes: number[];
}

function versionOf(program: Program | undefined): Version {
  const lines = program?.root.text.split("\n") ?? [];
  // A formatter aligns the neighbours of an edited line anew.
  const plain = lines.map((line) => line.trimEnd().replace(/(?<=\S)\s+/g, " "));
  return { program, lines, hashes: hashesInPlace("", plain) };
}

/** For each line of one version, whether the other has it too. */
function sharedWith({ hashes }: Version, other: Version): boolean[] {
  const left = new Map<number, number>();
  for (const hash of other.hashes) left.set(hash, (left.get(hash) ?? 0) + 1);
  return hashes.map((hash) => {
    const count = left.get(hash) ?? 0;
    left.set(hash, count - 1);
    return count > 0;
  });
}

/** The heads on the lines that are not shared, each with whether it has other lines too. */
function headsApart({ program, lines }: Version, shared: boolean[]): [Head, boolean][] {
  if (!program) return [];
  const { root } = program;
  const starts = new Lines(root.text);
  const isOld = (at: number): boolean => !!shared[at] && !NO_CODE.test(lines[at] ?? "");
  const hasOldLine = ({ node }: Head): boolean => {
    const [first = 0, last = 0] = [node.start, node.end].map((at) =>
      starts.lineAt(at - root.start),
    );
    return shared.slice(first - 1, last).some((_, at) => isOld(first - 1 + at));
  };
  const heads = new Map<Head["node"], [Head, boolean]>();
  for (const [at, line] of lines.entries()) {
    if (shared[at] || NO_CODE.test(line)) continue;
    const head = headAt(program, root.start + starts.startOf(at + 1) + line.search(/\S/));
    if (head) cached(heads, head.node, (): [Head, boolean] => [head, hasOldLine(head)]);
  }
  return [...heads.values()];
}

function sourceOf(program: Program | undefined, name: string): string | undefined {
  const from = program?.bindings.topLevel(name)?.writes[0]?.from;
  return from?.is === "import" ? [from.module, ...from.path].join() : undefined;
}

/** A file that is not there in one version has no program for it. */
export function editedHeads(before: Program | undefined, after: Program | undefined): EditedHeads {
  const [old, now] = [versionOf(before), versionOf(after)];
  const kept = sharedWith(now, old);
  const lost = headsApart(old, sharedWith(old, now));
  const gained = headsApart(now, kept);
  return {
    altered: [...lost, ...gained.filter(([, hasOldLine]) => hasOldLine)].map(([head]) => head),
    added: gained.filter(([, hasOldLine]) => !hasOldLine).map(([head]) => head),
    keptLines: now.lines.filter((_, at) => kept[at]),
    isRebound: (name) => {
      const [was, is] = [sourceOf(before, name), sourceOf(after, name)];
      return !!was && was !== is && (!!is || !!after?.exports().some((one) => one.name === "*"));
    },
  };
}
