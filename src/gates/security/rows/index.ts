import { filesAfter, type Reference } from "../../../model/change.ts";
import type { Finding, Unchecked } from "../../../model/finding.ts";
import { belongsToProject } from "../../../model/layout.ts";
import { cached } from "../../../model/maps.ts";
import type { GateContext, TreeVersions } from "../../gate.ts";
import { bearsOnRows } from "./file-names.ts";
import { scanRows } from "./scan.ts";
import type { Version } from "./version.ts";

function versionNow({ repo, change, requests }: GateContext): Version {
  const listed = repo || change.listing ? filesAfter(change) : [];
  const contents = new Map<string, ReturnType<Version["read"]>>();
  return {
    paths: [...new Set([...listed, ...change.paths])].filter(belongsToProject),
    read: (path) => cached(contents, path, () => change.read(path)),
    isPartial: !repo || !!requests.isMidTurn,
  };
}

function rewound(now: Version, changed: string[], reference: Reference): Version {
  const old = reference(changed);
  return {
    paths: [...new Set([...now.paths, ...changed])],
    read: (path) => old.get(path) ?? now.read(path),
    isPartial: false,
  };
}

/** The open tables and rules of the project as it is, and as each reference has it. */
export async function checkRows(context: GateContext): Promise<TreeVersions | undefined> {
  const { change, policy, deadline } = context;
  const now = versionNow(context);
  const { findings, unchecked } = await scanRows(now, deadline);
  if (findings.length + unchecked.length === 0) return undefined;

  const changed = (change.allPaths ?? change.paths).filter(bearsOnRows);
  const earlier = await Promise.all(
    change.references.map((reference) => scanRows(rewound(now, changed, reference), Infinity)),
  );
  const asked = new Set(context.paths);
  // A deleted statement opens a table that an unchanged file made.
  const mayBeNewIn = (path: string): boolean =>
    asked.has(path) ||
    (earlier.length > 0 && !policy.ignores(path) && (change.covers?.(path) ?? true));
  const oldGaps = new Set(earlier.flatMap((old) => old.unchecked).map(({ code }) => code));
  const isNewGap = ({ file, code }: Unchecked): boolean =>
    (!file || mayBeNewIn(file)) && !(code && oldGaps.has(code));
  // Two statements of one line are two gaps, which read the same.
  const gaps = new Map(unchecked.filter(isNewGap).map((gap) => [`${gap.file} ${gap.cause}`, gap]));
  return {
    findings,
    unchecked: [...gaps.values()],
    earlier: earlier.map((old) => old.findings),
    choose: (earlierOf): Finding[] =>
      findings.filter((one) => (earlierOf(one) ? asked.has(one.file) : mayBeNewIn(one.file))),
  };
}
