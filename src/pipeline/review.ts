import type { Policy } from "../config/policy.ts";
import type { FileResult } from "../gates/findings.ts";
import { reviewAcrossFiles } from "../gates/review/across-files.ts";
import { reviewFile, type Selection } from "../gates/review/review-file.ts";
import { surroundingsIn } from "../gates/review/surroundings.ts";
import { Tree } from "../graph/tree.ts";
import type { Change, Content } from "../model/change.ts";
import { causeOf } from "../model/failure.ts";
import { Lines } from "../model/lines.ts";
import { once } from "../model/maps.ts";
import type { Repo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { type Judged, judgeFiles } from "./novelty.ts";

const ACROSS_FILES = ["duplicate-code", "unused-file", "unused-function"];

export async function judgeReview(
  change: Change,
  paths: string[],
  policy: Policy,
  selection: Selection,
  repo: Repo | undefined,
): Promise<Judged> {
  const tree = once(() => repo && Tree.of(repo, change));
  const around = surroundingsIn(tree, change);
  const scan = async (path: string, content: Content): Promise<FileResult> => {
    if (content.kind !== "text")
      return {
        findings: [],
        unchecked:
          content.kind === "unreadable"
            ? [{ gate: "review", file: path, cause: content.cause }]
            : [],
      };
    const file = { path, text: content.text, lines: new Lines(content.text) };
    return reviewFile(file, selection, around(path)).catch((error) => ({
      findings: [],
      unchecked: [
        { gate: "review", file: path, cause: `the review failed on it: ${causeOf(error)}` },
      ],
    }));
  };
  const judged = await judgeFiles(change, paths, scan);
  const whole = ACROSS_FILES.some((id) => selection.has(id)) ? tree() : undefined;
  const across =
    whole && repo
      ? await reviewAcrossFiles(change, paths, whole, new Store(repo.gitDir), selection)
      : [];
  for (const finding of across.filter(({ file }) => !policy.ignores(file)))
    judged.standings.push([finding, undefined]);
  return judged;
}
