import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { type Reference, textOf } from "../../../model/change.ts";
import { concurrently } from "../../../model/concurrently.ts";
import { crossesFiles, type Finding, type Unchecked } from "../../../model/finding.ts";
import { isMinified, Lines } from "../../../model/lines.ts";
import { cached, once } from "../../../model/maps.ts";
import type { Repo } from "../../../system/git/repo.ts";
import type { SourceFile } from "../../findings.ts";
import type { GateContext } from "../../gate.ts";
import { scanScript } from "../index.ts";
import { type Consulted, keyOfSearch } from "./consulted.ts";
import { bearsOnFlows, type CodeResult, type Dependents, reroutersOf } from "./dependents.ts";
import { FlowRecords } from "./flow-records.ts";
import { type Differences, type Focus, focusOn, type Scope } from "./focus.ts";
import type { ProjectView } from "./view.ts";

/** Scans the code of files within their project, each once, and keeps the record of dependents. */
export class ScriptScans {
  /** For each dependent that the change may bear on, the part of it that matters. */
  readonly focuses = new Map<string, Focus>();
  readonly consulted = new Map<string, string[]>();
  private readonly context: GateContext;
  private readonly dependents: Dependents | undefined;
  private readonly view: () => Promise<ProjectView>;
  private readonly lastConsulted: (path: string) => Consulted | undefined;
  private readonly oldViews = new Map<Reference, Promise<ProjectView>>();
  private readonly results = new Map<string, Promise<CodeResult>>();
  private readonly searches = new Map<string, string[]>();
  /** The dependents that must be scanned again. */
  private readonly outdated = new Set<string>();
  /** Those of them that differ only by edits from before the change. */
  private readonly onlyDrifted = new Set<string>();

  constructor(repo: Repo, context: GateContext, key: string, dependents: Dependents | undefined) {
    this.context = context;
    this.lastConsulted = (path) => new FlowRecords(repo, key).lastConsulted(path);
    this.dependents = dependents;
    this.view = once(async () =>
      (await import("./view.ts")).ProjectView.of(
        repo,
        context.change,
        context.policy,
        dependents && {
          mentions: dependents.mentions(),
          searches: this.searches,
          moved: dependents.drift,
        },
      ),
    );
  }

  private readonly viewFor = async (path: string): Promise<ProjectView> => {
    const view = await this.view();
    await view.prepare(languageOf(path) as Language);
    return view;
  };

  /** Works out which dependents the change, or an earlier one, bears on. */
  async compare(isWhole: boolean): Promise<void> {
    const { dependents } = this;
    const { change, paths } = this.context;
    const entries = dependents?.all() ?? [];
    if (!dependents || entries.length === 0) return;
    const changed = isWhole ? [] : paths.filter(bearsOnFlows);
    const moved = new Set([...dependents.drift, ...changed]);
    const { Comparison } = await import("./comparison.ts");
    const recorded = dependents.recordedTexts();
    const comparison = new Comparison(
      change,
      { paths: [...moved], changed, recorded },
      this.viewFor,
    );
    const leftOpen = new Set(
      change.leftOpen.map(({ finding }) => finding.identity.sinkFile ?? finding.file),
    );
    const all = await comparison.differencesFrom(entries.map(([, entry]) => entry.consulted));
    for (const [at, [path, entry]] of entries.entries()) {
      const differences = all[at] as Differences;
      const hasNewWays = differences.wholes.size + differences.rewired.size > 0;
      if (!hasNewWays)
        for (const search of entry.consulted.searches)
          this.searches.set(keyOfSearch(search), search.users);
      if (differences.rewired.size > 0) dependents.mentions().forget(differences.rewired);
      const differs = [...differences.files];
      const isDrifted = differs.some((file) => dependents.drift.includes(file) || !moved.has(file));
      if (isDrifted || hasNewWays) delete entry.result;
      if (differs.length === 0 && !hasNewWays && !moved.has(path) && !leftOpen.has(path)) continue;
      const needsAll =
        isWhole || leftOpen.has(path) || (changed.includes(path) && change.references.length === 0);
      if (!needsAll)
        this.focuses.set(path, this.focusOf(path, differences, moved, entry.consulted));
      this.outdated.add(path);
      if (!hasNewWays && !differs.some((file) => changed.includes(file)))
        this.onlyDrifted.add(path);
    }
  }

  private focusOf(
    path: string,
    differences: Differences,
    moved: Set<string>,
    consulted: Consulted,
  ): Focus {
    const focus = focusOn(differences, moved, consulted);
    // A waiver of a sink that is not asked about would look as if it waived nothing.
    const hasWaivers =
      moved.has(path) && textOf(this.context.change.read(path))?.includes("verify-ignore");
    return hasWaivers ? { ...focus, questions: new Set() } : focus;
  }

  private async scopeOf(path: string): Promise<Scope> {
    const { change, requests } = this.context;
    if (!requests.isMidTurn) return { focus: this.focuses.get(path) };
    const consulted = this.focuses.has(path) ? undefined : this.lastConsulted(path);
    if (consulted) {
      const { Comparison } = await import("./comparison.ts");
      const [differences] = await new Comparison(
        change,
        { paths: [path], changed: [path], skipsCallers: true },
        this.viewFor,
      ).differencesFrom([consulted]);
      if (differences)
        this.focuses.set(path, this.focusOf(path, differences, new Set([path]), consulted));
    }
    return { focus: this.focuses.get(path), skipsCallers: true };
  }

  now(file: SourceFile): Promise<CodeResult> {
    const { dependents } = this;
    const { path } = file;
    return cached(this.results, path, async () => {
      const entry = dependents?.entryOf(path);
      const known = entry?.result && { ...entry.result, consulted: entry.consulted };
      if (known) this.focuses.delete(path);
      const focus = this.focuses.get(path);
      const result =
        known ??
        (await scanScript(file, this.context.policy.config, this.view, () => this.scopeOf(path)));
      if (!known && focus) dependents?.notePart(path, result.consulted);
      else if (!known) dependents?.note(path, result);
      if (result.consulted) this.consulted.set(path, Object.keys(result.consulted.files));
      return result;
    });
  }

  asItWas(file: SourceFile, reference: Reference, { sink, rules }: Scope): Promise<CodeResult> {
    const view = (): Promise<ProjectView> =>
      cached(this.oldViews, reference, async () => (await this.view()).rewound(reference));
    return scanScript(file, this.context.policy.config, view, async () =>
      sink ? { sink } : { ...(await this.scopeOf(file.path)), rules },
    );
  }

  private async scanPath(path: string): Promise<CodeResult | undefined> {
    const { change, policy } = this.context;
    const text = policy.ignores(path) || isTestFile(path) ? undefined : textOf(change.read(path));
    if (text === undefined || isMinified(text)) return undefined;
    // Whatever keeps a file from being scanned is told when that file itself is checked.
    return this.now({ path, text, lines: new Lines(text) }).catch(() => undefined);
  }

  /**
   * Brings the record up to date, and gives the unchanged files that have something to report which
   * may rest on the change. Undefined if the time ran out first.
   */
  async catchUp(): Promise<string[] | undefined> {
    const { dependents, context } = this;
    const asked = new Set(context.paths);
    const waiting = new Set([...(dependents?.unknown ?? []), ...this.outdated]);
    const affected = await concurrently([...waiting], async (path) => {
      if (Date.now() > context.deadline) return [];
      const result = await this.scanPath(path);
      if (!result) dependents?.note(path);
      waiting.delete(path);
      if (!result?.consulted || asked.has(path)) return [];
      const part = this.partThatRestsOn(asked, path, result);
      this.results.set(path, Promise.resolve(part));
      return part.findings.length > 0 ? [path] : [];
    });
    if (waiting.size > 0) return undefined;
    this.outdated.clear();
    dependents?.save();
    return affected.flat();
  }

  /** The unchanged files whose scans gave up, and to which the change may lead. */
  async cutShort(): Promise<Unchecked[]> {
    const { paths } = this.context;
    const unchecked: Unchecked[] = [];
    for (const [file, { consulted }] of this.dependents?.all() ?? []) {
      const { cutShort: cause, files } = consulted;
      const changed = paths.filter(
        (path) => bearsOnFlows(path) && languageOf(path) === languageOf(file),
      );
      if (!cause || paths.includes(file) || changed.length === 0) continue;
      if ((await this.viewFor(file)).leadsToAny(changed, new Set(Object.keys(files))))
        unchecked.push({ file, cause });
    }
    return unchecked;
  }

  private partThatRestsOn(asked: Set<string>, path: string, result: CodeResult): CodeResult {
    const { change } = this.context;
    const isOpen = change.leftOpen.some(({ finding }) => finding.identity.sinkFile === path);
    const hasForeignWay = result.findings.some(({ trace }) => crossesFiles(trace));
    const rests =
      isOpen ||
      (hasForeignWay && !this.focuses.has(path) && reroutersOf(change).length > 0) ||
      (this.focuses.has(path) && !this.onlyDrifted.has(path)) ||
      Object.keys(result.consulted?.files ?? {}).some((file) => asked.has(file));
    const mayCrossFiles = ({ trace, rule }: Finding): boolean =>
      rule === "missing-auth-guard" || !!trace;
    return {
      findings: rests ? result.findings.filter(mayCrossFiles) : [],
      unchecked: [],
    };
  }
}
