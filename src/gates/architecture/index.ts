import type { Architecture } from "../../config/architecture.ts";
import { FactStore } from "../../graph/facts.ts";
import { Tree } from "../../graph/tree.ts";
import { LANGUAGES } from "../../languages/index.ts";
import type { Finding } from "../../model/finding.ts";
import { CONFIG } from "../../model/layout.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import { Store } from "../../system/storage/store.ts";
import { manualOf } from "../findings.ts";
import { type GateContext, TIME_RAN_OUT, type TreeVersions } from "../gate.ts";
import { evaluate, type RuleBreach } from "./evaluate.ts";

function findingOf(
  { rule, file, place, message, fix, code, shape, owner }: RuleBreach,
  stays: (path: string) => boolean,
): Finding {
  const manual = manualOf(rule);
  const { start = 0, end = 0, line = 1, column = 1 } = place ?? {};
  const identity = {
    code: digest(`${code} ${owner && stays(owner) ? owner : ""}`),
    parts: [],
    shape,
  };
  return {
    gate: "architecture",
    rule,
    severity: manual.severity,
    file,
    line,
    column,
    message,
    fix: fix || manual.fix,
    span: { start, end },
    identity,
  };
}

/**
 * The findings that the change answers for. Those of one group are one fault, seen from several
 * files.
 */
function chooser(found: Map<Finding, RuleBreach>, context: GateContext): TreeVersions["choose"] {
  const { change, paths, requests } = context;
  const changed = new Set(paths);
  return (earlierOf) => {
    const isNewOrOpen = (finding: Finding): boolean => {
      const earlier = earlierOf(finding);
      return change.references.length > 0 && (!earlier || !!earlier.leftOpen);
    };
    const isAskedFor = (finding: Finding): boolean =>
      change.covers?.(finding.file) ?? (changed.has(finding.file) || isNewOrOpen(finding));
    // Of the imports that make up a cycle, a new one in a changed file speaks for it.
    const rank = (finding: Finding): number =>
      Number(!!earlierOf(finding)) * 2 + Number(!changed.has(finding.file));
    const groups = new Set<string>();
    const isFirstOfGroup = (finding: Finding): boolean => {
      const group = found.get(finding)?.group;
      return !group || (!groups.has(group) && !!groups.add(group));
    };
    return [...found.keys()]
      .filter(isAskedFor)
      .sort((a, b) => rank(a) - rank(b))
      .filter(isFirstOfGroup)
      .filter((finding) => !(requests.isMidTurn && found.get(finding)?.isLack));
  };
}

const LATE: TreeVersions = {
  findings: [],
  earlier: [],
  choose: () => [],
  unchecked: [{ gate: "architecture", check: "architecture", cause: TIME_RAN_OUT }],
};

/** One file can break a rule in another, so the whole tree is read, as it is and as it was. */
export async function checkArchitecture(
  architecture: Architecture,
  repo: Repo,
  context: GateContext,
): Promise<TreeVersions> {
  const { policy, change, paths, deadline } = context;
  if (Date.now() > deadline) return LATE;
  const store = new FactStore(new Store(repo.gitDir));
  const tree = Tree.of(repo, change);
  const affectsAll = LANGUAGES.some(({ files }) => paths.some((path) => files.manifest.test(path)));
  const focus = affectsAll ? undefined : paths;
  const { breaches, unchecked } = await evaluate(architecture, policy, tree, store, focus);
  const earlier =
    breaches.length > 0
      ? change.references.map((reference) =>
          tree.rewound(change.allPaths ?? change.paths, reference),
        )
      : [];
  const stays = (path: string): boolean =>
    [tree, ...earlier.slice(0, 1)].every((one) => one.has(path) || one.folders().has(path));
  const earlierFindings: Finding[][] = [];
  for (const old of earlier) {
    if (Date.now() > deadline) return LATE;
    const found = (await evaluate(architecture, policy, old, store, focus)).breaches;
    // A glob that was just written has no past.
    earlierFindings.push(
      found
        .filter(({ file }) => file !== CONFIG || !paths.includes(CONFIG))
        .map((breach) => findingOf(breach, stays)),
    );
  }
  store.save(tree);
  const changed = new Set(paths);
  const found = new Map(breaches.map((breach) => [findingOf(breach, stays), breach]));
  return {
    findings: [...found.keys()],
    earlier: earlierFindings,
    choose: chooser(found, context),
    unchecked: unchecked.filter(({ file = "" }) => changed.has(file)),
  };
}
