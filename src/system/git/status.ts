import { gitBytes, nulSeparated, runAhead } from "./process.ts";

export interface Status {
  /** Null before the first commit. */
  head: string | null;
  /** Every path that is staged, modified, deleted, unmerged or untracked. */
  dirty: string[];
  /** The blob of each staged file, and whether the work tree has moved on from it. */
  staged: { path: string; blob: string; isOutdated: boolean }[];
  unmerged: string[];
  untracked: string[];
  /** What an ignore pattern matches. A folder ends with a slash and stands for all in it. */
  ignored: string[];
}

/** How many fields stand before the path in each kind of porcelain v2 record. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export const isFileMode = (mode: string | undefined): boolean => mode?.startsWith("100") ?? false;

const argumentsFor = (listsIgnored: boolean): string[] => [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=none",
  ...(listsIgnored ? ["--ignored=matching"] : []),
];

/** For the next call of `status` that lists what is ignored. */
export const takeStatusAhead = (root: string): Promise<void> => runAhead(root, argumentsFor(true));

export function status(root: string, { listsIgnored = false } = {}): Status {
  const dirty = new Set<string>();
  const staged: Status["staged"] = [];
  const unmerged: string[] = [];
  const untracked: string[] = [];
  const ignored: string[] = [];
  let head: string | null = null;
  for (const record of nulSeparated(gitBytes(root, argumentsFor(listsIgnored)))) {
    head = /^# branch\.oid ([0-9a-f]+)$/.exec(record)?.[1] ?? head;
    if (record.startsWith("! ")) ignored.push(record.slice(2));
    const skipped = FIELDS_BEFORE_PATH[record.charAt(0)];
    if (!skipped) continue;
    const fields = record.split(" ");
    const path = fields.slice(skipped).join(" ").replace(/\/$/, "");
    dirty.add(path);
    if (record.startsWith("u ")) unmerged.push(path);
    if (record.startsWith("? ")) untracked.push(path);
    if (/^1 [AMT]/.test(record) && isFileMode(fields[4]))
      staged.push({ path, blob: fields[7] as string, isOutdated: record[3] !== "." });
  }
  return { head, dirty: [...dirty], staged, unmerged, untracked, ignored };
}
