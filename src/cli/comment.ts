import { type Change, textOf } from "../model/change.ts";
import type { Finding } from "../model/finding.ts";
import { cached } from "../model/maps.ts";
import { fingerprintsOf } from "../report/fingerprints.ts";
import { advice, code } from "../report/markdown.ts";
import { count, messageOf, plain, shortened } from "../report/plain.ts";
import type { PullRequest } from "../system/git/github.ts";
import { contentOfBytes } from "../system/storage/files.ts";
import { pushedLines } from "./pushed-lines.ts";

const MOST_COMMENTS = 50;
/** GitHub refuses a whole review for one comment of more than 65,536 characters. */
const LONGEST_PART = 10_000;

/** Posts one review, and gives what to tell the user. */
export function comment(
  pull: PullRequest,
  findings: Finding[],
  change: Change,
  isDryRun: boolean,
): string {
  const patches = new Map(pull.files().map(({ filename, patch = "" }) => [filename, patch]));
  const posted = pull.comments().join("\n");
  const markers = fingerprintsOf(findings).map((fingerprint) => `<!-- notyet:${fingerprint} -->`);
  const pushed = pull.pushedFiles([...new Set(findings.map(({ file }) => file))]);
  const numbers = new Map<string, Map<number, number>>();
  const numbersIn = (file: string): Map<number, number> => {
    const bytes = pushed.get(file);
    const own = textOf(change.read(file)) ?? "";
    return pushedLines(own, bytes && textOf(contentOfBytes(bytes)), patches.get(file) ?? "");
  };
  const inDiff = findings.flatMap((finding, at) => {
    const line = cached(numbers, finding.file, () => numbersIn(finding.file)).get(finding.line);
    return line ? [{ finding, line, marker: markers[at] as string }] : [];
  });
  const fresh = inDiff.filter(({ marker }) => !posted.includes(marker));
  const comments = fresh.slice(0, MOST_COMMENTS).map(({ finding, line, marker }) => ({
    path: finding.file,
    line,
    side: "RIGHT",
    body:
      `${code(finding.rule)}: ${code(shortened(messageOf(finding), LONGEST_PART))}\n\n` +
      `Fix: ${advice({ ...finding, fix: shortened(plain(finding.fix), LONGEST_PART) })}\n\n${marker}`,
  }));
  const left = [
    [findings.length - inDiff.length, "outside the pushed diff"],
    [inDiff.length - fresh.length, "posted before"],
    [fresh.length - comments.length, "kept for the next run"],
  ];
  const rest = left
    .filter(([amount]) => amount)
    .map((pair) => `; ${pair.join(" ")}`)
    .join("");
  if (comments.length === 0) return `Nothing to post${rest}.`;
  const review = {
    commit_id: pull.head,
    event: "COMMENT",
    body: `notyet has ${count(comments.length, "comment")} on this change.`,
    comments,
  };
  if (isDryRun) return `POST ${pull.reviewsPath}\n${JSON.stringify(review, null, 2)}`;
  pull.postReview(review);
  return `Posted ${count(comments.length, "comment")} to ${plain(pull.url)}${rest}.`;
}
