import { languageOf } from "../../../languages/index.ts";
import type { ChangedFunction } from "../../../model/app-run.ts";
import { groupBy } from "../../../model/maps.ts";
import type { Family } from "../../../syntax/script.ts";
import { scratchFolder } from "../../../system/storage/scratch.ts";
import type { Planned } from "../plan.ts";
import type { Sources } from "../sources/source-maps.ts";
import type { Candidate } from "./changed-functions.ts";
import { NodeCoverage } from "./node.ts";
import type { Recording } from "./page.ts";
import { PythonCoverage } from "./python.ts";
import { exercised } from "./scripts.ts";

/** Finds out which of the changed functions run: in pages, in Node and in Python. */
export class Coverage {
  /** For the app's processes. */
  readonly env: Record<string, string>;
  /** Unset where no JavaScript changed. */
  readonly recording: Recording | undefined;
  private readonly candidates: Partial<Record<Family, Candidate[]>>;
  private readonly apps: Planned[];
  private readonly node: NodeCoverage | undefined;
  private readonly python: PythonCoverage | undefined;

  constructor(candidates: Candidate[], apps: Planned[], root: string, env: Record<string, string>) {
    this.candidates = Object.fromEntries(
      groupBy(candidates, ({ file }) => languageOf(file)?.family),
    );
    this.apps = apps;
    if (this.candidates.js) {
      this.node = new NodeCoverage(env.NODE_OPTIONS);
      this.recording = { scripts: [], lost: [] };
    }
    if (this.candidates.py)
      this.python = new PythonCoverage(scratchFolder("python"), this.candidates.py, root, env);
    this.env = { ...this.node?.env, ...this.python?.env };
  }

  private async ofJavascript(sources: Sources): Promise<ChangedFunction[]> {
    if (!this.node || !this.recording) return [];
    const node = await this.node.collect();
    const lines = this.apps
      .map(({ app, flows }) => `${app.start} ${JSON.stringify(flows.map(({ steps }) => steps))}`)
      .join();
    const hasNoNode =
      node.scripts.length === 0 && /python|flask|uvicorn|gunicorn|manage\.py/.test(lines);
    const isComplete =
      !/\b(?:bun|deno)\b/.test(lines) &&
      (node.isComplete || hasNoNode) &&
      this.recording.lost.length === 0;
    const scripts = [...this.recording.scripts, ...node.scripts];
    return exercised(this.candidates.js ?? [], scripts, sources, isComplete);
  }

  private async ofPython(): Promise<ChangedFunction[]> {
    if (!this.python) return [];
    const { ran, isComplete } = await this.python.collect();
    return (this.candidates.py ?? []).map((candidate) => {
      const { name, file, line } = candidate;
      return { name, file, line, ran: ran.has(candidate) || (isComplete ? false : null) };
    });
  }

  async collect(sources: Sources): Promise<ChangedFunction[]> {
    return [...(await this.ofJavascript(sources)), ...(await this.ofPython())];
  }
}
