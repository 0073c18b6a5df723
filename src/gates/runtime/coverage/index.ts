import type { ChangedFunction } from "../../../model/app-run.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { scratchFolder } from "../../../system/storage/scratch.ts";
import type { Planned } from "../plan.ts";
import type { Sources } from "../sources/source-maps.ts";
import type { Candidate } from "./changed-functions.ts";
import { NodeCoverage } from "./node.ts";
import type { Recording } from "./page.ts";
import { PythonCoverage } from "./python.ts";
import { exercised } from "./scripts.ts";

const isPython = ({ file }: Candidate): boolean => languageOf(file)?.family === "py";

/** Finds out which of the changed functions run: in pages, in Node and in Python. */
export class Coverage {
  /** For the app's processes. */
  readonly env: Record<string, string>;
  /** Unset where no JavaScript changed. */
  readonly recording: Recording | undefined;
  private readonly candidates: Candidate[];
  private readonly apps: Planned[];
  private readonly node: NodeCoverage | undefined;
  private readonly python: PythonCoverage | undefined;

  constructor(candidates: Candidate[], apps: Planned[], root: string) {
    const { env } = (apps.at(-1) as Planned).app;
    this.candidates = candidates;
    this.apps = apps;
    if (candidates.some((one) => !isPython(one))) {
      this.node = new NodeCoverage(env.NODE_OPTIONS);
      this.recording = { scripts: [], lost: [] };
    }
    if (candidates.some(isPython))
      this.python = new PythonCoverage(scratchFolder("python"), candidates, root, env);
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
    return exercised(
      this.candidates.filter((one) => !isPython(one)),
      scripts,
      sources,
      isComplete,
    );
  }

  private async ofPython(): Promise<ChangedFunction[]> {
    if (!this.python) return [];
    const { ran, isComplete } = await this.python.collect();
    return this.candidates.filter(isPython).map((candidate) => {
      const { name, file, line } = candidate;
      return { name, file, line, ran: ran.has(candidate) || (isComplete ? false : null) };
    });
  }

  async collect(sources: Sources): Promise<ChangedFunction[]> {
    return [...(await this.ofJavascript(sources)), ...(await this.ofPython())];
  }
}
