import { BUILD_ID } from "../../../../generated/build-id.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile } from "../../../languages/index.ts";
import { type Content, type Reference, textOf } from "../../../model/change.ts";
import { concurrently } from "../../../model/concurrently.ts";
import type { Finding, Unchecked } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import { cached, once } from "../../../model/maps.ts";
import { digest } from "../../../system/digest.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { takesShortcuts } from "../../../system/self.ts";
import { Store } from "../../../system/storage/store.ts";
import type { FileResult, SourceFile } from "../../findings.ts";
import { type FileScanner, type GateContext, type Pair, TIME_RAN_OUT } from "../../gate.ts";
import { scanScript } from "../index.ts";
import { onePerPlace } from "../one-per-place.ts";
import type { ScanCache } from "../scan-cache.ts";
import { scanFile } from "../scan-file.ts";
import { bearsOnFlows, type CodeResult, Dependents } from "./dependents.ts";
import type { ProjectView } from "./view.ts";
import { isNeededWaiver, waivedAlongTraces } from "./waivers.ts";

/** Below this, reading the cache costs more than it saves. */
const FILES_WORTH_CACHING = 100;

/** Scans the files of a change within their project, and the files whose sinks they bear on. */
export class ProjectScanner implements FileScanner {
  private readonly context: GateContext;
  private readonly view: () => Promise<ProjectView>;
  private readonly oldViews = new Map<Reference, Promise<ProjectView>>();
  private readonly results = new Map<string, Promise<CodeResult>>();
  private readonly consulted = new Map<string, string[]>();
  private readonly late: Unchecked[] = [];
  private dependents: Dependents | undefined;
  private cache: ScanCache | undefined;

  private constructor(repo: Repo, context: GateContext) {
    this.context = context;
    this.view = once(async () =>
      (await import("./view.ts")).ProjectView.of(repo, context.change, context.policy),
    );
  }

  static async open(repo: Repo, context: GateContext): Promise<ProjectScanner> {
    const { change, paths, policy, requests } = context;
    const scanner = new ProjectScanner(repo, context);
    if (paths.length > FILES_WORTH_CACHING && takesShortcuts())
      scanner.cache = new (await import("../scan-cache.ts")).ScanCache(
        new Store(repo.gitDir),
        policy,
      );
    if (requests.isMidTurn || !paths.some(bearsOnFlows)) return scanner;
    const { security, ignore } = policy.config;
    scanner.dependents = new Dependents(
      repo,
      change,
      digest(JSON.stringify([BUILD_ID, security, ignore, !change.listing])),
    );
    await scanner.dependents.findStale(async (language: Language) => {
      const view = await scanner.view();
      await view.prepare(language);
      return view;
    });
    return scanner;
  }

  private async scanScriptNow(file: SourceFile): Promise<CodeResult> {
    const { dependents } = this;
    const result = await cached(this.results, file.path, async () => {
      const own =
        dependents?.resultOf(file.path) ??
        (await scanScript(file, this.context.policy.config, this.view));
      dependents?.note(file.path, own);
      return own;
    });
    if (result.consulted) this.consulted.set(file.path, result.consulted.files);
    return result;
  }

  private async scanAsItWas(
    path: string,
    content: Content,
    reference: Reference,
  ): Promise<FileResult> {
    const { policy, change } = this.context;
    const view = (): Promise<ProjectView> =>
      cached(this.oldViews, reference, async () => (await this.view()).rewound(reference));
    const result = await scanFile(path, content, policy, (file) =>
      scanScript(file, policy.config, view),
    );
    const read = (other: string): Content =>
      other === path
        ? content
        : (change.paths.includes(other) && reference([other]).get(other)) || change.read(other);
    return waivedAlongTraces(result, read);
  }

  readonly scan = async (
    path: string,
    content: Content,
    reference?: Reference,
  ): Promise<FileResult> => {
    const { policy, change } = this.context;
    if (reference) return this.scanAsItWas(path, content, reference);
    const known = this.cache?.resultOf(path, content);
    if (known) this.dependents?.note(path);
    const result =
      known ?? (await scanFile(path, content, policy, (file) => this.scanScriptNow(file)));
    if (!known && !this.consulted.has(path)) this.cache?.note(path, content, result);
    return waivedAlongTraces(result, change.read);
  };

  /** Brings the record of dependents up to date. The first time, that means every file's sinks. */
  private async scanStale(dependents: Dependents): Promise<void> {
    const { change, policy, deadline } = this.context;
    await concurrently([...dependents.stale], async (path) => {
      if (Date.now() > deadline) return;
      const text = policy.ignores(path) || isTestFile(path) ? undefined : textOf(change.read(path));
      // Whatever keeps a file from being scanned is told when that file itself changes.
      if (text !== undefined)
        await this.scanScriptNow({ path, text, lines: new Lines(text) }).catch(() => {});
      if (dependents.stale.has(path)) dependents.note(path);
    });
    if (dependents.stale.size > 0)
      this.late.push({ check: "flows into unchanged files", cause: TIME_RAN_OUT });
    dependents.save();
  }

  async affected(): Promise<{ paths: string[]; unchecked: Unchecked[] }> {
    const { dependents, context } = this;
    // A scan of the whole project fills the record as it goes.
    if (
      !dependents ||
      (this.cache && context.change.references.length === 0 && context.change.covers?.(""))
    )
      return { paths: [], unchecked: [] };
    await this.scanStale(dependents);
    return { paths: dependents.restingOn(context.paths), unchecked: this.late };
  }

  async finish(): Promise<Finding[]> {
    if (this.dependents?.stale.size && this.late.length === 0)
      await this.scanStale(this.dependents);
    this.dependents?.save();
    this.cache?.save();
    return [];
  }

  /** Puts each new flow where the change completed it, and leaves one finding at each place. */
  async arrange(pairs: Pair[]): Promise<Pair[]> {
    const { change, paths } = this.context;
    const all = pairs.map(([finding]) => finding);
    const isNewFlow = ([finding, old]: Pair): boolean => !!finding.trace && !old;
    const placement = pairs.some(isNewFlow)
      ? new (await import("./placement.ts")).Placement(change)
      : undefined;
    const asked = new Set(paths);
    const placed = pairs.flatMap((pair): Pair[] => {
      const [finding, old] = pair;
      if (isNeededWaiver(finding, all)) return [];
      const isAsked = asked.has(finding.file) || !!old?.leftOpen;
      if (!placement || !isNewFlow(pair)) return isAsked ? [pair] : [];
      const consulted =
        change.references.length > 0 ? (this.consulted.get(finding.file) ?? []) : [];
      const moved = placement.of(finding, consulted) ?? (isAsked ? finding : undefined);
      return moved ? [[moved, old]] : [];
    });
    return onePerPlace(placed);
  }
}
