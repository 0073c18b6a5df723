import type { FileResult } from "../gates/findings.ts";
import { type FileScanner, type Pair, TIME_RAN_OUT, type TreeVersions } from "../gates/gate.ts";
import type { Change, Content, OpenFinding } from "../model/change.ts";
import { concurrently } from "../model/concurrently.ts";
import { type Finding, isSameFault, type Unchecked } from "../model/finding.ts";
import { groupBy } from "../model/maps.ts";

/** A finding as the code had it before the change. */
interface Old {
  finding: Finding;
  /** The text of its line, which tells twins apart. */
  source: string;
  leftOpen?: OpenFinding["as"];
}

interface Comparison {
  /** The old finding that each present one continues. A present finding with none is new. */
  matches: Map<Finding, Old>;
  /** The findings that may be old or new, since their file could not be checked as it was. */
  undecided: Set<Finding>;
  unchecked: Unchecked[];
}

type Scan = FileScanner["scan"];

function sourceOf(finding: Finding, content: Content): string {
  if (content.kind !== "text") return "";
  const start = finding.span.start - finding.column + 1;
  // The line above counts too: it is what most often differs between two copies of one statement.
  const end = content.text.indexOf("\n", start);
  const lines = content.text.slice(
    content.text.lastIndexOf("\n", start - 2) + 1,
    end < 0 ? undefined : end,
  );
  return lines.replace(/\s+/g, "") + (finding.identity.entry ?? "");
}

const keyOf = ({ rule, identity }: Finding): string => `${rule} ${identity.code}`;

const shapeKeyOf = ({ rule, file, identity }: Finding): string =>
  `${rule} ${file} ${identity.shape}`;

/**
 * Pairs findings with old ones, the surest pairs first, so that what is left over is the copy that
 * is really new.
 */
function pairUp(
  present: Map<Finding, string>,
  oldFindings: Old[],
  matches: Map<Finding, Old>,
): void {
  const taken = new Set(matches.values());
  const byKey = groupBy(oldFindings, (old) => keyOf(old.finding));
  const byPlace = groupBy(oldFindings, (old) => `${old.finding.file} ${keyOf(old.finding)}`);
  const sameFile = (finding: Finding, old: Old): boolean => finding.file === old.finding.file;
  const sameParts = (finding: Finding, old: Old): boolean =>
    isSameFault(old.finding, finding) &&
    (finding.waiver === undefined) === (old.finding.waiver === undefined);
  const passes: ((finding: Finding, old: Old) => boolean)[] = [
    (finding, old) =>
      sameFile(finding, old) && sameParts(finding, old) && present.get(finding) === old.source,
    (finding, old) => sameFile(finding, old) && sameParts(finding, old),
    sameParts,
    sameFile,
    () => true,
  ];
  for (const [pass, fits] of passes.entries()) {
    for (const finding of present.keys()) {
      if (matches.has(finding)) continue;
      const old = (
        pass < 2 ? byPlace.get(`${finding.file} ${keyOf(finding)}`) : byKey.get(keyOf(finding))
      )?.find((one) => !taken.has(one) && isSameFault(finding, one.finding) && fits(finding, one));
      if (!old) continue;
      matches.set(finding, old);
      taken.add(old);
    }
  }
  const byShape = groupBy(
    oldFindings.filter((old) => old.finding.identity.shape && !taken.has(old)),
    (old) => shapeKeyOf(old.finding),
  );
  for (const finding of present.keys()) {
    const renamed = matches.has(finding) ? undefined : byShape.get(shapeKeyOf(finding))?.shift();
    if (renamed) matches.set(finding, renamed);
  }
}

/**
 * A fault that several references share is one fault: each file counts the most copies that any of
 * them has.
 */
function mergeVersions(versions: Old[][]): Old[] {
  const merged = versions[0] ?? [];
  for (const version of versions.slice(1)) {
    const matches = new Map<Finding, Old>();
    pairUp(new Map(version.map((old) => [old.finding, old.source])), merged, matches);
    merged.push(...version.filter((old) => !matches.has(old.finding)));
  }
  return merged;
}

function markLeftOpen(oldFindings: Old[], leftOpen: OpenFinding[]): void {
  for (const { finding, as } of leftOpen) {
    const candidates = oldFindings.filter(
      (old) =>
        !old.leftOpen &&
        old.finding.file === (finding.identity.sinkFile ?? finding.file) &&
        isSameFault(old.finding, finding),
    );
    const old =
      candidates.find(
        ({ finding: { identity } }) => identity.entry && identity.entry === finding.identity.entry,
      ) ??
      candidates.find((candidate) => candidate.finding.line === finding.line) ??
      candidates.at(-1);
    if (old) old.leftOpen = as;
  }
}

/**
 * Finds which findings the references already had. An old version is parsed only while some finding
 * is unexplained.
 */
async function compareWithReferences(
  change: Change,
  paths: string[],
  now: FileResult,
  present: Map<Finding, string>,
  scan: Scan,
): Promise<Comparison> {
  const oldFindings: Old[] = [];
  const matches = new Map<Finding, Old>();
  const oldUnchecked = new Set<string | undefined>();
  const lost: Unchecked[] = [];
  const done = new Set<string>();
  /** For each file that could not be checked as it was, whether its secrets at least could. */
  const unseen = new Map<string, boolean>();

  const compare = async (wanted: string[]): Promise<void> => {
    const files = [...new Set(wanted)].filter((path) => !done.has(path));
    if (files.length === 0 || change.references.length === 0) return;
    const trees = change.references.map((reference) => reference(files));
    for (const path of files) {
      done.add(path);
      const versions: Old[][] = [];
      for (const [at, tree] of trees.entries()) {
        const content = tree.get(path);
        if (!content) continue;
        if (content.kind === "unreadable")
          lost.push({
            file: path,
            cause: `${content.cause}, so old findings cannot be told from new ones`,
          });
        const result = await scan(path, content, change.references[at]);
        if (
          content.kind === "binary" ||
          (content.kind === "text" && result.unchecked.some(({ code }) => !code))
        )
          unseen.set(path, content.kind === "text");
        versions.push(
          result.findings.map((finding) => ({ finding, source: sourceOf(finding, content) })),
        );
        for (const { code } of result.unchecked) oldUnchecked.add(code);
      }
      const merged = mergeVersions(versions);
      markLeftOpen(merged, change.leftOpen);
      oldFindings.push(...merged);
    }
    pairUp(present, oldFindings, matches);
  };
  const unexplained = (): Finding[] => now.findings.filter((finding) => !matches.has(finding));
  const isNewGap = ({ code }: Unchecked): boolean => code === undefined || !oldUnchecked.has(code);

  await compare(
    [...now.findings, ...now.unchecked.filter(({ code }) => code)].flatMap(
      ({ file }) => file ?? [],
    ),
  );
  if (unexplained().length > 0 || now.unchecked.some((item) => item.code && isNewGap(item)))
    await compare(paths);
  if (unexplained().length > 0) await compare(change.donors?.(unexplained()) ?? []);

  const doubts = lost.filter(({ file }) => now.findings.some((finding) => finding.file === file));
  const undecided = unexplained().filter(
    ({ file, secret, severity, waiver }) =>
      unseen.has(file) &&
      !(secret && unseen.get(file)) &&
      severity === "block" &&
      waiver === undefined,
  );
  for (const { file, rule, line } of undecided)
    doubts.push({
      file,
      cause:
        `${rule} at line ${line} may be new or old, since the file's earlier version ` +
        "could not be checked",
    });
  return {
    matches,
    undecided: new Set(undecided),
    unchecked: [...now.unchecked.filter(isNewGap), ...doubts],
  };
}

/** Each present finding with the old one that it continues. */
export interface Compared {
  pairs: Pair[];
  unchecked: Unchecked[];
}

/** For a gate that reads whole trees, and so has every version's findings at hand. */
export function compareTrees(versions: TreeVersions, leftOpen: OpenFinding[]): Compared {
  const { findings, earlier, choose, unchecked } = versions;
  const asOld = (finding: Finding): Old => ({ finding, source: finding.message });
  const oldFindings = mergeVersions(earlier.map((version) => version.map(asOld)));
  const matches = new Map<Finding, Old>();
  markLeftOpen(oldFindings, leftOpen);
  pairUp(new Map(findings.map((finding) => [finding, finding.message])), oldFindings, matches);
  const chosen = choose((finding) => matches.get(finding));
  return { pairs: chosen.map((finding) => [finding, matches.get(finding)]), unchecked };
}

/** For rules that read one file at a time. */
export async function compareFiles(
  change: Change,
  paths: string[],
  scan: Scan,
  deadline = Infinity,
): Promise<Compared> {
  const now: FileResult = { findings: [], unchecked: [] };
  const present = new Map<Finding, string>();
  const results = await concurrently(paths, async (path) => {
    const content: Content =
      Date.now() > deadline ? { kind: "unreadable", cause: TIME_RAN_OUT } : change.read(path);
    const { findings, unchecked } = await scan(path, content);
    return { findings, unchecked, sources: findings.map((finding) => sourceOf(finding, content)) };
  });
  for (const { findings, unchecked, sources } of results) {
    for (const [at, finding] of findings.entries()) {
      now.findings.push(finding);
      present.set(finding, sources[at] as string);
    }
    now.unchecked.push(...unchecked);
  }
  const { matches, undecided, unchecked } = await compareWithReferences(
    change,
    paths,
    now,
    present,
    scan,
  );
  return {
    pairs: now.findings
      .filter((finding) => !undecided.has(finding))
      .map((finding) => [finding, matches.get(finding)]),
    unchecked,
  };
}
