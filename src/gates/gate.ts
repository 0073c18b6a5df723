import type { Policy } from "../config/policy.ts";
import type { Change, Content, OpenFinding, Reference } from "../model/change.ts";
import type { Finding, Unchecked } from "../model/finding.ts";
import type { Verdict } from "../model/verdict.ts";
import type { Repo } from "../system/git/repo.ts";
import type { FileResult } from "./findings.ts";
import type { RunContext } from "./run-context.ts";

/** In the order in which they run. A stage runs only while nothing blocks. */
export const STAGES = ["static", "commands", "tests", "apps"] as const;
export type Stage = (typeof STAGES)[number];

/** What a caller asks of single gates. A gate adds its own keys here, from its own folder. */
export interface Requests {
  /** Only secrets are wanted, and only from the gates that find them. */
  onlySecrets?: boolean;
  /** The check follows an edit, so what a later edit may still bring is not missed yet. */
  isMidTurn?: boolean;
}

/** All that a gate is given. */
export interface GateContext {
  change: Change;
  /** The files of the change and of its open findings, without those that the config ignores. */
  paths: string[];
  policy: Policy;
  requests: Requests;
  /** Unset where there is no tree to read, as for a branch that is not checked out. */
  repo: Repo | undefined;
  /** When the caller must answer, in milliseconds since the epoch. */
  deadline: number;
  /** Whether every gate of the static stage was asked for. */
  isWholeCheck: boolean;
}

/** What the gates that run the project's own code are given besides. */
export interface RunningContext extends GateContext {
  run: RunContext;
  /** What the stages before this one found, waived or not. */
  earlier: Finding[];
  /** The static stage over every file. */
  checkWholeRepo(): Promise<Verdict>;
}

/** A finding, with the old one that it continues. */
export type Pair = [Finding, { finding: Finding; leftOpen?: OpenFinding["as"] } | undefined];

export interface FileScanner {
  /** With a reference, the content is the file's there. */
  scan(path: string, content: Content, reference?: Reference): Promise<FileResult>;
  /** The unchanged files in which the change may have made a fault. They are scanned too. */
  affected?(): Promise<{ paths: string[]; unchecked: Unchecked[] }>;
  /** Chooses and places what is reported, once new findings are told from old. */
  arrange?(pairs: Pair[]): Promise<Pair[]>;
  /** Called after the last file. What it gives is new by definition. */
  finish?(): Promise<Finding[]>;
}

export interface TreeVersions extends FileResult {
  /** The findings of each reference's tree. */
  earlier: Finding[][];
  /** Chooses the findings that the change answers for, given which of them continue an old one. */
  choose(earlierOf: (finding: Finding) => { leftOpen?: unknown } | undefined): Finding[];
}

export interface RunResult extends FileResult {
  rewroteFiles?: boolean;
  /** What the verdict holds besides findings. */
  notes?: Pick<Verdict, "apps" | "metGoal" | "timings" | "remarks" | "caveat">;
}

interface Declaration {
  /** As `--gate` and the JSON name it. Gates that share a name are chosen and reported as one. */
  name: string;
  /** What a slow stop calls it, where its name is another gate's too. */
  title?: string;
  /** `--gate` cannot choose it, and a verdict lists it only when it ran. */
  isExtra?: boolean;
  /**
   * Who applies `verify-ignore` comments: the gate as it scans, the pipeline afterwards, or nobody.
   */
  waivers: "own" | "applied" | "none";
  unwaivableRules?: string[];
  /** It also runs after each edit, on that file alone or on the turn's whole change. */
  afterEdit?: "file" | "turn";
  findsSecrets?: boolean;
  /** The rules that it checks also when a turn has changed nothing. */
  rulesWithNoChange?: string[];
  /** Hears of the findings with which a turn was handed over to the user. */
  afterHandOver?(findings: Finding[], where: Pick<RunContext, "repo" | "store">): Promise<void>;
  /** Its messages name their own subject, or give their own reason. */
  wording?: "names-subject" | "gives-reason";
}

/**
 * How new findings are told from old. `check` loads the gate's code, and gives undefined when the
 * gate has nothing to do.
 */
export type StaticGate = Declaration & { stage: "static" } & (
    | { compares: "files"; check(context: GateContext): Promise<FileScanner | undefined> }
    | { compares: "trees"; check(context: GateContext): Promise<TreeVersions | undefined> }
    | { compares: "nothing"; check(context: GateContext): Promise<FileResult | undefined> }
  );

/** It marks the failures that were there before as `isKnown`. */
export type RunningGate = Declaration & {
  stage: Exclude<Stage, "static">;
  compares: "runs";
  /** It starts none of the project's code, so no file can have been written. */
  onlyReads?: boolean;
  check(context: RunningContext): Promise<RunResult | undefined>;
};

export type Gate = StaticGate | RunningGate;

export const TIME_RAN_OUT = "time ran out; run `notyet check`";
