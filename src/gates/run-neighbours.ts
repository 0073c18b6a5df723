import { posix } from "node:path";
import { AUTHORSHIP_FOLDER, authorshipOf } from "../change/authorship.ts";
import { readEntry } from "../change/work-tree.ts";
import type { Change } from "../model/change.ts";
import type { Finding } from "../model/finding.ts";
import { pathsBetween } from "../system/git/queries.ts";
import type { RunContext } from "./run-context.ts";

const MOST_NAMED = 5;

/** The files that another conversation's edit tool wrote in this checkout during the turn. */
function filesOfOthers(
  { paths, start, workTree }: Change,
  { repo, store, turnStart }: RunContext,
): string[] {
  if (turnStart === undefined || !workTree || !store.has(AUTHORSHIP_FOLDER)) return [];
  const own = new Set(paths);
  const committed = pathsBetween(repo, start?.commit ?? null, workTree.head);
  return [...new Set([...workTree.dirty, ...committed])].filter((path) => {
    const write = !own.has(path) && authorshipOf(store, path, readEntry(repo, path).id, turnStart);
    return write && write.inherited.at !== turnStart;
  });
}

/** Tells an agent whose run failed that the cause may be another conversation's work. */
export function withNeighbours(findings: Finding[], change: Change, place: RunContext): Finding[] {
  const files = filesOfOthers(change, place);
  if (files.length === 0) return findings;
  return findings.map((finding) => {
    if (finding.severity !== "block" && !finding.isKnown) return finding;
    const { file, message, detail = "" } = finding;
    const named = files.filter(
      (path) => path === file || (message + detail).includes(posix.basename(path)),
    );
    const all = named.length > 0 ? named : files;
    const list = all.slice(0, MOST_NAMED).join(", ") + (all.length > MOST_NAMED ? " and more" : "");
    // The copy of the baseline holds the other's files too, so their failure reads as an old one.
    if (finding.isKnown)
      return named.length > 0
        ? { ...finding, message: `${message}; another conversation changed ${list}` }
        : finding;
    const note =
      `Another conversation in this checkout changed ${list}` +
      `${named.length > 0 ? ", which this failure names" : " meanwhile"}. ` +
      "If the cause is there, leave that work alone and tell the user.";
    return { ...finding, detail: `${note}\n${detail}`.trim() };
  });
}
