import { BUILD_ID } from "../../../../generated/build-id.ts";
import { securityRules } from "../../../../generated/security-rules.ts";
import { type Content, type Reference, textOf } from "../../../model/change.ts";
import { type Finding, isSameFault, type Unchecked } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import { digest } from "../../../system/digest.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { takesShortcuts } from "../../../system/self.ts";
import { Store } from "../../../system/storage/store.ts";
import type { FileResult } from "../../findings.ts";
import { type FileScanner, type GateContext, type Pair, TIME_RAN_OUT } from "../../gate.ts";
import { onePerPlace } from "../one-per-place.ts";
import type { ScanCache } from "../scan-cache.ts";
import { scanFile } from "../scan-file.ts";
import { bearsOnFlows, Dependents } from "./dependents.ts";
import { ScriptScans } from "./script-scans.ts";
import { isNeededWaiver, waivedAlongTraces } from "./waivers.ts";

/** Below this, reading the cache costs more than it saves. */
const FILES_WORTH_CACHING = 100;

const isNewFlow = ([finding, old]: Pair): boolean => !!finding.trace && !old;

/** A route in an unchanged file, which the change left open. */
const lostItsGuard = ([{ rule }, old]: Pair): boolean => rule === "missing-auth-guard" && !old;

/** Scans the files of a change within their project, and the files whose sinks they bear on. */
export class ProjectScanner implements FileScanner {
  private readonly context: GateContext;
  private readonly dependents: Dependents | undefined;
  private readonly scans: ScriptScans;
  private readonly foundRules = new Set<string>();
  private cache: ScanCache | undefined;

  private constructor(repo: Repo, context: GateContext) {
    const { change, paths, policy, requests } = context;
    const { security, ignore } = policy.config;
    const key = digest(JSON.stringify([BUILD_ID, security, ignore, !change.listing]));
    const needsRecord = !requests.isMidTurn && paths.some(bearsOnFlows);
    this.context = context;
    this.dependents = needsRecord ? new Dependents(repo, change, key) : undefined;
    this.scans = new ScriptScans(repo, context, key, this.dependents);
  }

  static async open(repo: Repo, context: GateContext): Promise<ProjectScanner> {
    const scanner = new ProjectScanner(repo, context);
    if (context.paths.length > FILES_WORTH_CACHING && takesShortcuts())
      scanner.cache = new (await import("../scan-cache.ts")).ScanCache(
        new Store(repo.gitDir),
        context.policy,
      );
    await scanner.scans.compare(scanner.isOfWholeProject);
    return scanner;
  }

  /** An earlier version is read only to explain the present findings. Undefined for all rules. */
  private rulesToExplain(): Set<string> | undefined {
    const { foundRules } = this;
    // Whether a waiver was of use depends on every rule.
    if (foundRules.has("unused-waiver") || !takesShortcuts()) return undefined;
    const refined = securityRules.filter(({ id }) => foundRules.has(id));
    return new Set([...foundRules, ...refined.flatMap((rule) => rule.forModelOutputOf ?? [])]);
  }

  private async scanAsItWas(
    path: string,
    content: Content,
    reference: Reference,
  ): Promise<FileResult> {
    const { policy, change } = this.context;
    const result = await scanFile(path, content, policy, (file) =>
      this.scans.asItWas(file, reference, { rules: this.rulesToExplain() }),
    );
    const read = (other: string): Content => {
      if (other === path) return content;
      return (change.paths.includes(other) && reference([other]).get(other)) || change.read(other);
    };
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
    const result = known ?? (await scanFile(path, content, policy, (file) => this.scans.now(file)));
    if (!known && !this.scans.consulted.has(path)) this.cache?.note(path, content, result);
    for (const { rule } of result.findings) this.foundRules.add(rule);
    return waivedAlongTraces(result, change.read);
  };

  private get isOfWholeProject(): boolean {
    const { references, covers } = this.context.change;
    return references.length === 0 && !!covers?.("");
  }

  async affected(): Promise<{ paths: string[]; unchecked: Unchecked[] }> {
    // A scan of the whole project fills the record as it goes.
    if (this.isOfWholeProject) return { paths: [], unchecked: [] };
    const paths = await this.scans.catchUp();
    const late = { check: "flows into unchanged files", cause: TIME_RAN_OUT };
    return paths
      ? { paths, unchecked: await this.scans.cutShort() }
      : { paths: [], unchecked: [late] };
  }

  async finish(): Promise<Finding[]> {
    if (this.isOfWholeProject) await this.scans.catchUp();
    this.cache?.save();
    return [];
  }

  /** A sink that took unknown values from a caller that was left out is no worse for one more. */
  private async wasThere(finding: Finding): Promise<boolean> {
    const { change } = this.context;
    const { file: path, identity } = finding;
    const [reference] = change.references;
    if (!reference || identity.sources || !this.scans.focuses.has(path)) return false;
    const text = textOf(reference([path]).get(path)) ?? "";
    const { findings } = await this.scans.asItWas(
      { path, text, lines: new Lines(text) },
      reference,
      { sink: identity.code },
    );
    return findings.some((old) => isSameFault(finding, old));
  }

  /** Puts each new flow where the change completed it, and leaves one finding at each place. */
  async arrange(pairs: Pair[]): Promise<Pair[]> {
    const { change, paths } = this.context;
    const all = pairs.map(([finding]) => finding);
    const asked = new Set(paths);
    const mayMove = !this.isOfWholeProject && pairs.some(isNewFlow);
    const placement = mayMove ? new (await import("./placement.ts")).Placement(change) : undefined;
    const placed: Pair[] = [];
    for (const pair of pairs.filter(([finding]) => !isNeededWaiver(finding, all))) {
      const [finding, old] = pair;
      const consulted =
        (change.references.length > 0 && this.scans.consulted.get(finding.file)) || [];
      const isMoved = placement && isNewFlow(pair) && !(await this.wasThere(finding));
      const moved = isMoved ? placement.of(finding, consulted) : undefined;
      if (moved) placed.push([moved, old]);
      else if (
        asked.has(finding.file) ||
        old?.leftOpen ||
        (change.references.length > 0 && lostItsGuard(pair))
      )
        placed.push(pair);
    }
    return onePerPlace(placed);
  }
}
