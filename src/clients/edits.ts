import type { FileEdit } from "./events.ts";

export interface Replacement {
  old?: string | undefined;
  fresh?: string | undefined;
  isEverywhere?: boolean | undefined;
}

function replaced(text: string, { old = "", fresh, isEverywhere }: Replacement): string {
  if (fresh === undefined) return text;
  const target = old.replaceAll("\r\n", "\n");
  // Clients match more loosely than this, so text that finds no place here may still land in the
  // file.
  if (!target || !text.includes(target)) return `${text}${text && "\n"}${fresh}`;
  return isEverywhere ? text.replaceAll(target, () => fresh) : text.replace(target, () => fresh);
}

/** The edit of a tool that gives a file's whole content, or pieces to replace. */
export function editOf(
  path: string | undefined,
  content: string | undefined,
  replacements: Replacement[],
): FileEdit[] {
  return path
    ? [{ path, textAfter: (before) => replacements.reduce(replaced, content ?? before) }]
    : [];
}

const FILE_HEAD = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.+?)\s*$/m;

function sideOf(hunk: string, sign: "+" | "-"): string {
  const lines = hunk.split("\n").filter((line) => line.startsWith(sign) || line.startsWith(" "));
  return lines.map((line) => line.slice(1)).join("\n");
}

/** The edits of a patch in the `*** Begin Patch` format, which may hold several files. */
export function editsOfPatch(patch: string): FileEdit[] {
  const [, ...pieces] = patch.replaceAll("\r\n", "\n").split(FILE_HEAD);
  const edits: FileEdit[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [action, path, body = ""] = pieces.slice(at, at + 3);
    const hunks = body
      .split(/^@@.*/m)
      .map((hunk) => ({ old: sideOf(hunk, "-"), fresh: sideOf(hunk, "+") || undefined }));
    const destination = /^\*\*\* Move to: (.+?)\s*$/m.exec(body)?.[1];
    edits.push(...editOf(destination ?? path, action === "Update" ? undefined : "", hunks));
  }
  return edits;
}
