import { parsePatch } from "diff";
import { type Change, textOf } from "../model/change.ts";
import type { Finding } from "../model/finding.ts";
import { Lines } from "../model/lines.ts";
import { fingerprintsOf } from "../report/fingerprints.ts";
import { advice, code } from "../report/markdown.ts";
import { count, messageOf, plain } from "../report/plain.ts";
import type { PullRequest } from "../system/git/github.ts";

const MOST_COMMENTS = 50;

/** The lines of the new side of a patch, on which alone GitHub takes a comment, by number. */
function linesOf(patch: string): Map<number, string> {
  const hunks = parsePatch(patch)[0]?.hunks ?? [];
  return new Map(
    hunks.flatMap(({ newStart, lines }) =>
      lines
        .filter((line) => /^[ +]/.test(line))
        .map((line, at) => [newStart + at, line.slice(1).trim()] as const),
    ),
  );
}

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
  // A line that differs from the pushed one is not the line that a reader would see the comment on.
  const isInDiff = ({ file, line }: Finding): boolean =>
    linesOf(patches.get(file) ?? "").get(line) ===
    new Lines(textOf(change.read(file)) ?? "").textOf(line).trim();
  const inDiff = findings.flatMap((finding, at) =>
    isInDiff(finding) ? [{ finding, marker: markers[at] as string }] : [],
  );
  const fresh = inDiff.filter(({ marker }) => !posted.includes(marker));
  const comments = fresh.slice(0, MOST_COMMENTS).map(({ finding, marker }) => ({
    path: finding.file,
    line: finding.line,
    side: "RIGHT",
    body:
      `${code(finding.rule)}: ${code(messageOf(finding))}\n\n` +
      `Fix: ${advice(finding)}\n\n${marker}`,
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
