import type { TextEdit } from "../model/finding.ts";

const OPENS = /(?:[{([:]|<script\b[^>]*>|^---)$/;
const CLOSES = /^\s*(?:[})\]]|<\/script|---$)/;

/** Where the lines from this offset on that hold only space end. */
function afterBlankLines(text: string, offset: number): number {
  const blank = /(?:[ \t]*\n)*/y;
  blank.lastIndex = offset;
  return offset + (blank.exec(text)?.[0].length ?? 0);
}

const linesIn = (text: string): number => text.split("\n").length - 1;

/**
 * Widens a deletion by the space that it would leave: its line, and blank lines that would double
 * or come to stand at a block's edge. It takes nothing before `floor`.
 */
export function tidied(edit: TextEdit, text: string, floor: number): TextEdit {
  if (edit.text !== "") return edit;
  const cut = (start: number, end: number): TextEdit => ({
    start: Math.max(start, floor),
    end,
    text: "",
  });
  const before = text.slice(0, edit.start);
  const lineStart = before.lastIndexOf("\n") + 1;
  const lineEnd = `${text}\n`.indexOf("\n", edit.end);
  const code = before.trimEnd();
  if (text.slice(edit.end, lineEnd).trim() !== "") return edit;
  if (code.length > lineStart) return cut(code.length, lineEnd);

  const next = Math.min(lineEnd + 1, text.length);
  const top = code === "" ? 0 : text.indexOf("\n", code.length) + 1;
  const bottom = afterBlankLines(text, next);
  const lineBelow = text.slice(bottom, `${text}\n`.indexOf("\n", bottom));
  const isAtTop = code === "" || OPENS.test(code.slice(code.lastIndexOf("\n") + 1));
  const isAtBottom = lineBelow.trim() === "" || CLOSES.test(lineBelow);
  const hasMoreBelow = linesIn(text.slice(next, bottom)) > linesIn(text.slice(top, lineStart));
  if (isAtTop) return cut(isAtBottom ? top : lineStart, bottom);
  return isAtBottom || hasMoreBelow ? cut(top, next) : cut(lineStart, bottom);
}
