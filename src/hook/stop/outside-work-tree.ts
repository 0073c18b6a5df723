import { commitReference } from "../../change/baseline.ts";
import { workTreeChange } from "../../change/scopes.ts";
import { FAULTY_STASHES, stashedFiles } from "../../change/stashes.ts";
import type { OutsideWorkTree } from "../../change/turn.ts";
import type { Policy } from "../../config/policy.ts";
import { FILE_GATES } from "../../gates/index.ts";
import { ABSENT, type Change, type Content } from "../../model/change.ts";
import { type Finding, isSameFault } from "../../model/finding.ts";
import type { Verdict } from "../../model/verdict.ts";
import { runStaticGates } from "../../pipeline/static-gates.ts";
import { named } from "../../report/notice.ts";
import { readBlobs } from "../../system/git/queries.ts";
import { contentOfBytes } from "../../system/storage/files.ts";
import type { Context } from "../context.ts";

/**
 * The turn's security faults that the work tree no longer shows, but that a push, a commit or a
 * `stash pop` would bring back.
 */
export async function faultsOutsideWorkTree(
  { repo, store }: Context,
  { staged, committed, stashes }: OutsideWorkTree,
  turn: Change,
  verdict: Verdict,
  policy: Policy,
): Promise<string[]> {
  const shown: Finding[] = [...verdict.findings, ...verdict.waived, ...verdict.handedOver];
  const faultsIn = async (
    place: string,
    files: Map<string, Content>,
    base?: string,
  ): Promise<string[]> => {
    if (files.size === 0) return [];
    const references = [...turn.references, ...(base ? [commitReference(repo, base)] : [])];
    const change = workTreeChange(repo, [...files.keys()], references);
    // Old code may have been put aside under a new name.
    const donors = (): string[] => turn.paths;
    const { findings } = await runStaticGates(
      { ...change, donors, read: (path) => files.get(path) ?? ABSENT },
      policy,
      { gates: FILE_GATES },
    );
    const hidden = findings.filter(
      (finding) => finding.severity === "block" && !shown.some((one) => isSameFault(finding, one)),
    );
    shown.push(...hidden);
    return hidden.map((finding) => `${named(finding)} in ${place}`);
  };

  const blobs = readBlobs(
    repo,
    staged.map(({ blob }) => blob),
  );
  const faults = [
    ...(await faultsIn("the last commit", commitReference(repo, "HEAD")(committed))),
    ...(await faultsIn(
      "the index",
      new Map(staged.map(({ path, blob }) => [path, contentOfBytes(blobs.get(blob) as Buffer)])),
    )),
  ];
  for (const stash of stashes) {
    const stashed = await faultsIn("the stash", stashedFiles(repo, stash), `${stash}^1`);
    if (stashed.length > 0) store.markIfAble(`${FAULTY_STASHES}/${stash}`);
    faults.push(...stashed);
  }
  return faults;
}
