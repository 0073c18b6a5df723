import { CannotCopy, withProjectCopy } from "../../../change/project-copy.ts";
import type { AppRun } from "../../../model/app-run.ts";
import type { Finding } from "../../../model/finding.ts";
import { CONFIG } from "../../../model/layout.ts";
import { type FileResult, findingInConfig } from "../../findings.ts";
import { AccessHistory } from "../access/history.ts";
import { dropEvidence } from "../evidence.ts";
import type { LookedAt, Looks } from "../looks/history.ts";
import type { Planned } from "../plan.ts";
import { FolderInUse, hasOwnServer } from "../servers/own-server.ts";
import { type Before, oldAmong } from "./baseline.ts";
import { type Job, type Met, type Outcome, runApp } from "./run.ts";

export interface Verified extends FileResult {
  run: AppRun;
  lookedAt?: LookedAt[] | undefined;
}

/**
 * A build would keep the canaries' values, and would share its cache with the user's own server.
 */
function needsCopy({ apps, repo }: Job): boolean {
  const built = apps.filter(({ app }) => app.build || app.start);
  return built.some(({ app }) => app.secrets.length > 0 || hasOwnServer(repo, app.cwd));
}

async function runInCopy(job: Job): Promise<Outcome> {
  const { name } = job.apps.at(-1) as Planned;
  job.progress?.(`${name}: copying the project, to leave its own build and cache alone`);
  try {
    return await withProjectCopy(job.repo, undefined, (root) => runApp(job, root));
  } catch (error) {
    if (!(error instanceof CannotCopy)) throw error;
    const run = { name, flows: [], pages: [], functions: [], canaries: [], blockedHosts: [] };
    return { run, faults: [], uncheckedCauses: [error.message] };
  }
}

function runSomewhere(job: Job): Promise<Outcome> {
  if (needsCopy(job)) return runInCopy(job);
  return runApp(job, job.repo.root).catch((error) =>
    error instanceof FolderInUse ? runInCopy(job) : Promise.reject(error),
  );
}

/**
 * A step or a page's request that failed beside a new error of the page is that error over again.
 */
function folded(faults: Met[], earlierOnes: Set<Met>): Met[] {
  const isCause = (fault: Met): boolean =>
    fault.rule === "page-error" && !fault.isWarning && !earlierOnes.has(fault);
  return faults.filter((fault) => {
    const cause = faults.find((other) => other.flow && other.flow === fault.flow && isCause(other));
    const isEcho =
      fault.rule === "step-failed" ||
      (fault.rule === "request-failed" && / answered 5/.test(fault.message));
    if (!cause || !isEcho || (fault.rule === "request-failed" && !cause.isCaught)) return true;
    const own = (cause.detail ?? []).filter((line) => !fault.detail?.includes(line));
    const lines = (fault.detail ?? []).filter((line) => !line.startsWith("The page's error"));
    cause.detail = [
      ...own,
      `Then ${fault.context?.replace(/^.*?", step/, "step")}${fault.message}`,
      ...lines,
    ];
    return false;
  });
}

const AS_BEFORE = ", as before this turn";

function excused(finding: Finding): Finding {
  return { ...finding, severity: "warn", isKnown: true, message: finding.message + AS_BEFORE };
}

/**
 * For a fault that an earlier turn paused on, which is in the baseline and is the agent's all the
 * same.
 */
export function unexcused({ isKnown, ...finding }: Finding): Finding {
  return { ...finding, severity: "block", message: finding.message.slice(0, -AS_BEFORE.length) };
}

function findingsOf(app: string, faults: Met[], earlierOnes: Set<Met>): Finding[] {
  const findings: Finding[] = [];
  for (const fault of faults) {
    const { rule, message, context = "", place, detail = [], isWarning } = fault;
    const code = `${app} ${rule} ${message.replace(/\d{3,}/g, "#")}`;
    let finding: Finding = {
      ...findingInConfig(1, { rule, message: context + message, code }),
      ...place,
      detail: detail.join("\n") || undefined,
    };
    if (isWarning) finding = { ...finding, severity: "warn", keepsSeverity: true };
    if (earlierOnes.has(fault)) finding = excused(finding);
    // One broken component is one finding, however many flows meet it.
    const isRepeat = (other: Finding): boolean =>
      other.identity.code === finding.identity.code &&
      other.isKnown === finding.isKnown &&
      (!fault.isPlaced || other.line === place.line);
    if (rule === "step-failed" || !findings.some(isRepeat)) findings.push(finding);
  }
  return findings;
}

function lookFaults(looks: Looks, { pages, apps }: Job, before: Before | undefined): Met[] {
  const pageAt = (path: string) => pages.find((page) => page.path === path);
  const isNewPage = (path: string): boolean => {
    const file = pageAt(path)?.file;
    return !!file && before?.change.references[0]?.([file]).get(file)?.kind === "absent";
  };
  return looks.faults(isNewPage).map((fault) => {
    const page = pageAt(fault.path);
    const place = page
      ? { file: page.file, line: page.line ?? 1 }
      : { file: CONFIG, line: (apps.at(-1) as Planned).line };
    return { ...fault, place };
  });
}

/**
 * A run's result as a later stop tells it, which compares the looks with the start of its own turn.
 */
export function retold(
  earlier: Verified,
  job: Job & { looks: Looks },
  before: Before | undefined,
): Verified {
  job.looks.recall(earlier.lookedAt ?? []);
  const others = earlier.findings.filter(
    ({ rule }) => rule !== "page-overflows" && rule !== "page-inaccessible",
  );
  const looks = findingsOf(earlier.run.name, lookFaults(job.looks, job, before), new Set());
  return { ...earlier, findings: [...others, ...looks] };
}

/** `before` is unset where nothing that the app depends on has changed. */
export async function verifyApp(job: Job, before?: Before): Promise<Verified> {
  const { name } = job.apps.at(-1) as Planned;
  const { looks, repo } = job;
  dropEvidence(repo, name);
  const { run, faults, uncheckedCauses, tried } = await runSomewhere(job);
  const earlierOnes = before ? await oldAmong(faults, job, before) : new Set<Met>();
  const findings = findingsOf(
    name,
    [...folded(faults, earlierOnes), ...(looks ? lookFaults(looks, job, before) : [])],
    earlierOnes,
  );
  run.looks = looks?.pictures(repo);
  // What a failed run did not reach says nothing about the flows.
  const isSound =
    uncheckedCauses.length === 0 &&
    faults.every((fault) => fault.isWarning || earlierOnes.has(fault));
  if (isSound && tried) new AccessHistory(job.store, name).remember(tried);
  if (isSound) looks?.remember();
  else run.functions = [];
  return {
    run,
    findings,
    lookedAt: looks?.pages,
    unchecked: uncheckedCauses.map((cause) => ({ gate: "runtime", check: `app ${name}`, cause })),
  };
}
