import { Tree } from "../../graph/tree.ts";
import type { Content } from "../../model/change.ts";
import { causeOf } from "../../model/failure.ts";
import type { Finding } from "../../model/finding.ts";
import { Lines } from "../../model/lines.ts";
import { once } from "../../model/maps.ts";
import { Store } from "../../system/storage/store.ts";
import { type FileResult, merged } from "../findings.ts";
import type { FileScanner, GateContext } from "../gate.ts";
import { reviewAcrossFiles } from "./across-files.ts";
import { reviewFile, type Selection } from "./review-file.ts";
import { surroundingsIn } from "./surroundings.ts";

const ACROSS_FILES = ["duplicate-code", "unused-file", "unused-function"];

const notReviewed = (file: string, cause: string): FileResult => ({
  findings: [],
  unchecked: [{ gate: "review", file, cause }],
});

export function reviewerFor(context: GateContext, selection: Selection): FileScanner {
  const { change, paths, policy, repo } = context;
  const tree = once(() => repo && Tree.of(repo, change));
  const around = surroundingsIn(tree, change);

  async function scan(path: string, content: Content): Promise<FileResult> {
    if (content.kind === "unreadable") return notReviewed(path, content.cause);
    if (content.kind !== "text") return merged([]);
    const file = { path, text: content.text, lines: new Lines(content.text) };
    return reviewFile(file, selection, around(path)).catch((error) =>
      notReviewed(path, `the review failed on it: ${causeOf(error)}`),
    );
  }

  async function finish(): Promise<Finding[]> {
    const whole = ACROSS_FILES.some((id) => selection.has(id)) ? tree() : undefined;
    if (!whole || !repo) return [];
    const found = await reviewAcrossFiles(change, paths, whole, new Store(repo.gitDir), selection);
    return found.filter(({ file }) => !policy.ignores(file));
  }

  return { scan, finish };
}
