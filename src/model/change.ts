import type { Finding, Unchecked } from "./finding.ts";

export type Content =
  | { kind: "text"; text: string }
  | { kind: "binary" }
  /**
   * Deleted, or something that holds no content of its own, such as a link inside the repository.
   */
  | { kind: "absent" }
  | { kind: "unreadable"; cause: string };

export const ABSENT: Content = { kind: "absent" };

export function textOf(content: Content | undefined): string | undefined {
  return content?.kind === "text" ? content.text : undefined;
}

/** A tree whose faults are not the change's: the baseline, or commits that came from elsewhere. */
export type Reference = (paths: string[]) => Map<string, Content>;

/** One of notyet's own files, before and after. Undefined means that it does not exist. */
export interface GateFileEdit {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** A finding that an earlier turn left open. */
export interface OpenFinding {
  finding: Finding;
  as: "paused" | "handed-over";
}

export interface Change {
  /** The files to check, deleted ones included. */
  paths: string[];
  /** All that changed, where `paths` is only a part of that. */
  allPaths?: string[];
  read(path: string): Content;
  /** Whether a finding in this file, which need not exist, is asked for. */
  covers?(path: string): boolean;
  /** Every file of the work tree, changed or not. They are listed once. */
  files?(): string[];
  /** The id of every file, where `read` does not read the work tree. */
  listing?(): Map<string, string>;
  /** The baseline comes first. Empty when every finding counts. */
  references: Reference[];
  /** The commit of the baseline, and the files that differed from it then. */
  start?: { commit: string | null; dirty: string[] };
  /** What git said of the work tree just now, where the change was taken from that. */
  workTree?: { head: string | null; dirty: string[]; unmerged?: string[] };
  /** The source that the change put out of git's sight, without the files that need no check. */
  hidden?(isExempt: (path: string) => boolean): Promise<Unchecked[]>;
  /** Files outside `paths` from which the code of these findings may be on the move. */
  donors?(findings: Finding[]): string[];
  /** More of the same work, committed on branches that are not checked out. */
  branches?: { name: string; tip: string; change: Change }[];
  gateFileEdits: GateFileEdit[];
  /**
   * True where a config that did not exist before is the change's doing, not the set-up of the
   * person who checks.
   */
  ownsNewConfig: boolean;
  leftOpen: OpenFinding[];
  /** The condition of a goal that was cleared during the turn. */
  clearedGoal?: string | undefined;
}

/** The project's files after the change, as far as they can be listed. */
export const filesAfter = ({ listing, files, paths }: Change): string[] =>
  listing ? [...listing().keys()] : (files?.() ?? paths);
