import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { type Reference, textOf } from "../../../model/change.ts";
import { concurrently } from "../../../model/concurrently.ts";
import { isMinified, Lines } from "../../../model/lines.ts";
import { cached, once } from "../../../model/maps.ts";
import type { Repo } from "../../../system/git/repo.ts";
import type { SourceFile } from "../../findings.ts";
import type { GateContext } from "../../gate.ts";
import { scanScript } from "../index.ts";
import type { CodeResult, Dependents } from "./dependents.ts";
import { type Focus, focusOn, NO_CALLERS } from "./focus.ts";
import type { ProjectView } from "./view.ts";

/** Scans the code of files within their project, each once, and keeps the record of dependents. */
export class ScriptScans {
  /** The unchanged files whose sinks the change bears on, and the part of each that matters. */
  readonly focuses = new Map<string, Focus>();
  readonly consulted = new Map<string, string[]>();
  private readonly context: GateContext;
  private readonly dependents: Dependents | undefined;
  private readonly view: () => Promise<ProjectView>;
  private readonly oldViews = new Map<Reference, Promise<ProjectView>>();
  private readonly results = new Map<string, Promise<CodeResult>>();
  private outdated = new Map<string, string[]>();

  constructor(repo: Repo, context: GateContext, dependents: Dependents | undefined) {
    this.context = context;
    this.dependents = dependents;
    this.view = once(async () =>
      (await import("./view.ts")).ProjectView.of(repo, context.change, context.policy),
    );
  }

  private readonly viewFor = async (path: string): Promise<ProjectView> => {
    const view = await this.view();
    await view.prepare(languageOf(path) as Language);
    return view;
  };

  async findOutdated(): Promise<void> {
    if (this.dependents)
      this.outdated = await this.dependents.restingOn(this.dependents.drift, this.viewFor);
  }

  private focusOf(path: string): Focus | undefined {
    // After an edit there is time for the file itself. The stop looks at its callers.
    return this.context.requests.isMidTurn ? NO_CALLERS : this.focuses.get(path);
  }

  now(file: SourceFile): Promise<CodeResult> {
    const { dependents } = this;
    const { path } = file;
    return cached(this.results, path, async () => {
      const entry = this.outdated.has(path) ? undefined : dependents?.entryOf(path);
      const known = entry?.result && { ...entry.result, consulted: entry.consulted };
      const focus = this.focusOf(path);
      const result =
        known ?? (await scanScript(file, this.context.policy.config, this.view, focus));
      if (!known && focus) dependents?.notePart(path, result.consulted);
      else if (!known) dependents?.note(path, result);
      this.outdated.delete(path);
      if (result.consulted) this.consulted.set(path, result.consulted.files);
      return result;
    });
  }

  asItWas(file: SourceFile, reference: Reference, isWhole = false): Promise<CodeResult> {
    const view = (): Promise<ProjectView> =>
      cached(this.oldViews, reference, async () => (await this.view()).rewound(reference));
    return scanScript(
      file,
      this.context.policy.config,
      view,
      isWhole ? undefined : this.focusOf(file.path),
    );
  }

  private async scanPath(path: string): Promise<CodeResult | undefined> {
    const { change, policy } = this.context;
    const text = policy.ignores(path) || isTestFile(path) ? undefined : textOf(change.read(path));
    if (text === undefined || isMinified(text)) return undefined;
    // Whatever keeps a file from being scanned is told when that file itself is checked.
    return this.now({ path, text, lines: new Lines(text) }).catch(() => undefined);
  }

  /** Brings the record up to date. False if the time ran out first. */
  async catchUp(): Promise<boolean> {
    const { dependents, context } = this;
    if (!dependents) return true;
    const asked = new Set(context.paths);
    for (const [path, moved] of this.outdated) if (!asked.has(path)) this.narrow(path, moved);
    await concurrently([...dependents.unknown, ...this.outdated.keys()], async (path) => {
      if (Date.now() > context.deadline) return;
      if (!(await this.scanPath(path))) dependents.note(path);
      this.outdated.delete(path);
    });
    if (this.outdated.size === 0) dependents.save();
    return dependents.unknown.size + this.outdated.size === 0;
  }

  private narrow(path: string, moved: string[]): void {
    const entry = this.dependents?.entryOf(path);
    if (entry) this.focuses.set(path, focusOn([...moved, ...this.context.paths], entry.consulted));
  }

  /** The unchanged files that have something to report which rests on the change. */
  async affected(): Promise<string[]> {
    const { paths } = this.context;
    const asked = new Set(paths);
    const resting =
      (await this.dependents?.restingOn(paths, this.viewFor)) ?? new Map<string, string[]>();
    const others = [...resting].filter(([path]) => !asked.has(path));
    const found = await concurrently(others, async ([path, moved]) => {
      if (!this.focuses.has(path)) this.narrow(path, moved);
      const whole = await this.scanPath(path);
      const focus = this.focuses.get(path);
      const result = whole && focus && touchedPartOf(whole, focus);
      if (result) this.results.set(path, Promise.resolve(result));
      return result && result.findings.length + result.unchecked.length > 0 ? [path] : [];
    });
    return found.flat();
  }
}

function touchedPartOf(result: CodeResult, { touched }: Focus): CodeResult {
  return {
    findings: result.findings.filter(({ trace }) => trace?.some(({ file }) => touched.has(file))),
    unchecked: result.unchecked.filter(({ code }) => !code),
  };
}
