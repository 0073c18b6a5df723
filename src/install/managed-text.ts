import { digest } from "../system/digest.ts";

/*
 * A text that init writes ends in a line with its own checksum. That tells a later init or
 * uninstall, in any clone, whether the user has edited it since.
 */

const STAMP = /^(?:# |<!-- )Written by notyet init \(([0-9a-f]+)\)\..*\n?/m;

const checksum = (text: string): string => digest(text.replace(/\r\n/g, "\n")).slice(0, 12);

export function stamped(path: string, text: string): string {
  const stamp = `Written by notyet init (${checksum(text)}). Once edited, it is left as it is.`;
  return text + (path.endsWith(".md") ? `<!-- ${stamp} -->\n` : `# ${stamp}\n`);
}

export function isUnedited(text: string): boolean {
  const unix = text.replace(/\r\n/g, "\n");
  return STAMP.exec(unix)?.[1] === checksum(unix.replace(STAMP, ""));
}

/** Adds lines under a heading to a file such as .gitignore, in that file's own line ends. */
export function withLines(text: string, lines: string[]): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const present = new Set(text.split(/\r?\n/));
  const missing = lines.filter((line) => !present.has(line));
  if (missing.length === 0) return text;
  return `${text}${text === "" || text.endsWith("\n") ? "" : eol}${missing.join(eol)}${eol}`;
}

export function withoutLines(text: string, lines: string[]): string {
  return text
    .split(/(?<=\n)/)
    .filter((line) => !lines.includes(line.trimEnd()))
    .join("");
}
