import type { Architecture } from "../../config/architecture.ts";
import type { Policy } from "../../config/policy.ts";
import { FactStore } from "../../graph/facts.ts";
import { PYTHON_MANIFEST } from "../../graph/resolve-py.ts";
import { Tree } from "../../graph/tree.ts";
import type { Change } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { CONFIG } from "../../model/layout.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import { Store } from "../../system/storage/store.ts";
import { type FileResult, manualOf } from "../findings.ts";
import { evaluate, type RuleBreach } from "./evaluate.ts";

export interface Versions extends FileResult {
  /** The findings of each reference, when the present tree has any. */
  earlierOnes: Finding[][];
}

const RESOLUTION_FILE =
  /(?:^|\/)(?:package\.json|[tj]sconfig[\w.-]*\.json|deno\.jsonc?|pnpm-workspace\.yaml)$/;

function findingOf(
  { rule, file, place, message, fix, code, shape, owner, group, isLack }: RuleBreach,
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
    group,
    isLack,
  };
}

/** One file can break a rule in another, so the whole tree is judged, as it is and as it was. */
export async function checkArchitecture(
  architecture: Architecture,
  policy: Policy,
  change: Change,
  paths: string[],
  repo: Repo,
): Promise<Versions> {
  const store = new FactStore(new Store(repo.gitDir));
  const tree = Tree.of(repo, change);
  const affectsAll = paths.some((path) => RESOLUTION_FILE.test(path) || PYTHON_MANIFEST.test(path));
  const focus = affectsAll ? undefined : paths;
  const { breaches, notChecked } = await evaluate(architecture, policy, tree, store, focus);
  const earlier =
    breaches.length > 0
      ? change.references.map((reference) =>
          tree.rewound(change.allPaths ?? change.paths, reference),
        )
      : [];
  const stays = (path: string): boolean =>
    [tree, ...earlier.slice(0, 1)].every((one) => one.has(path) || one.folders().has(path));
  const earlierOnes: Finding[][] = [];
  for (const old of earlier) {
    const found = (await evaluate(architecture, policy, old, store, focus)).breaches;
    // A glob that was just written has no past.
    earlierOnes.push(
      found
        .filter(({ file }) => file !== CONFIG || !paths.includes(CONFIG))
        .map((breach) => findingOf(breach, stays)),
    );
  }
  store.save(tree);
  const changed = new Set(paths);
  return {
    findings: breaches.map((breach) => findingOf(breach, stays)),
    earlierOnes,
    unchecked: notChecked.filter(({ file = "" }) => changed.has(file)),
  };
}
