import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CannotCopy, withProjectCopy } from "../../change/project-copy.ts";
import type { Tree } from "../../graph/tree.ts";
import type { Reference } from "../../model/change.ts";
import { runTests, type Suite } from "../../runners/index.ts";
import type { Report } from "../../runners/suite.ts";
import { type RunningContext, TIME_RAN_OUT } from "../gate.ts";
import { TestReports } from "../test-reports.ts";

export class NoReport extends Error {}

/** How a copy of the baseline is altered, and what runs in it. */
export interface Experiment {
  files: string[];
  /** Files that are as in the work tree. */
  present: string[];
  texts?: Record<string, string>;
}

/** Runs of a suite on the work tree and on the baseline, each made once for the same content. */
export class Trials {
  readonly context: RunningContext;
  readonly now: Tree;
  readonly before: Tree;
  private readonly reports: TestReports;

  constructor(context: RunningContext, now: Tree, baseline: Reference) {
    const { change, policy, run } = context;
    this.context = context;
    this.now = now;
    this.before = now.rewound(change.allPaths ?? change.paths, baseline);
    this.reports = new TestReports(run.store, policy);
  }

  onWorkTree(suite: Suite): Promise<Report> {
    const key = this.reports.keyOf(suite, this.now);
    return this.remembered(key, () => this.run(suite, "to list its tests", this.now.root));
  }

  onBaseline(suite: Suite, experiment?: Experiment): Promise<Report> {
    const { change, run } = this.context;
    const ids = experiment?.present.map((path) => this.now.ids.get(path));
    const key = this.reports.keyOf(suite, this.before, experiment && [experiment, ids]);
    return this.remembered(key, () =>
      withProjectCopy(run.repo, { change, since: run.turnStart }, (root) => {
        if (experiment) this.alter(root, experiment);
        return this.run(suite, "on the old source", root, experiment?.files);
      }),
    );
  }

  /** Each file is removed first, since a link in the copy may lead out of it. */
  private alter(root: string, { present, texts = {} }: Experiment): void {
    for (const path of [...present, ...Object.keys(texts)]) {
      const [source, target] = [join(this.now.root, path), join(root, path)];
      const text = texts[path];
      rmSync(target, { force: true, recursive: true });
      mkdirSync(dirname(target), { recursive: true });
      if (text !== undefined) writeFileSync(target, text);
      else if (existsSync(source)) cpSync(source, target, { recursive: true, dereference: true });
    }
  }

  private async remembered(key: string, make: () => Promise<Report>): Promise<Report> {
    const known = this.reports.get(key);
    if (known) return known;
    try {
      const report = await make();
      this.reports.set(key, report);
      return report;
    } catch (error) {
      throw error instanceof CannotCopy ? new NoReport(error.message) : error;
    }
  }

  private async run(suite: Suite, why: string, root: string, files?: string[]): Promise<Report> {
    const { policy, deadline, run } = this.context;
    const seconds = policy.config.commands[suite.command]?.timeout ?? 0;
    const limit = Date.now() + seconds * 1000;
    run.progress?.(`${suite.command}: running ${suite.runner} ${why}`);
    const result = await runTests(suite, { root, files, deadline: Math.min(limit, deadline) });
    if (result.is === "ran") return result;
    const late = deadline < limit ? TIME_RAN_OUT : `it did not end within ${seconds} s`;
    const cause = result.is === "timeout" ? late : result.cause;
    throw new NoReport(`when \`${suite.command}\` ran ${why}, ${cause}`);
  }
}
