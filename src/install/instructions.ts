import type { Client } from "../clients/contract.ts";
import { CLIENTS } from "../clients/index.ts";
import { CONFIG, LAUNCHER } from "../model/layout.ts";
import type { Repo } from "../system/git/repo.ts";
import { bytesAt, editingLines, emptying, type Step, writing } from "./plan.ts";

const BLOCK = /(?:\r?\n)?<!-- notyet:begin -->[\s\S]*?<!-- notyet:end -->(?:\r?\n)?/;
const CLAUDES_FILE = "CLAUDE.md";

const NOTE = [
  "notyet checks your change each time you stop, and sends you back while it has new findings.",
  "Fix the cause of a finding. Do not reword code to dodge it, weaken a test, or edit",
  `\`${CONFIG}\` or the hooks; the user is told of each.`,
  `To check early, run \`${LAUNCHER} check --turn\`.`,
];

const filesOf = (clients: Client[]): string[] => [
  ...new Set(clients.flatMap(({ reads }) => reads.instructions ?? [])),
];

function withNote(text: string, pointsOn: boolean): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const pointer = pointsOn
    ? [`This project's own instructions are in ${CLAUDES_FILE}. Read it.`]
    : [];
  const block = ["<!-- notyet:begin -->", ...pointer, ...NOTE, "<!-- notyet:end -->", ""].join(eol);
  const place = BLOCK.exec(text) ?? { index: text.length, 0: "" };
  return (
    text.slice(0, place.index) +
    (place.index > 0 ? eol : "") +
    block +
    text.slice(place.index + place[0].length)
  );
}

/** The note for the agent, in each file from which one of these clients takes instructions. */
export function addingNotes(repo: Repo, clients: Client[]): Step[] {
  // A client that finds a file of its own no longer falls back to Claude Code's.
  const hidesClaudes = (text: string): boolean =>
    text.replace(BLOCK, "") === "" && !!bytesAt(repo, CLAUDES_FILE);
  return filesOf(clients).map((path) =>
    writing(
      repo,
      path,
      editingLines(repo, path, (text) => withNote(text, hidesClaudes(text))),
    ),
  );
}

export function removingNotes(repo: Repo): Step[] {
  return filesOf(CLIENTS).flatMap((path) => {
    if (!BLOCK.test(bytesAt(repo, path)?.toString("latin1") ?? "")) return [];
    const after = editingLines(repo, path, (text) => text.replace(BLOCK, ""));
    return after.length > 0 ? [writing(repo, path, after)] : emptying(repo, path);
  });
}
