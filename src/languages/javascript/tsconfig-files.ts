import { posix } from "node:path";

/** The lists of a config, as paths from the repository's root. */
export interface FileLists {
  files: string[] | undefined;
  include: string[] | undefined;
  exclude: string[] | undefined;
}

const WILDCARDS: Record<string, string> = { "**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]" };

/** tsc knows three wildcards. Brackets, braces and parentheses are letters of a name. */
function patternOf(glob: string, coversFolder: boolean): RegExp {
  const source = (glob === "." ? "**" : glob)
    .replace(/(?<=^|\/)\*\*$/, "**/*")
    .replace(/\*\*\/|[^\w/]/g, (sign) => WILDCARDS[sign] ?? `\\${sign}`);
  return new RegExp(`^${source}${coversFolder ? "(?:/|$)" : "$"}`);
}

/** Whether a config in this folder lists a file. */
export function listedBy(folder: string, lists: FileLists): (path: string) => boolean {
  const { files, include = files ? [] : [folder], exclude = [] } = lists;
  const included = include.map((glob) => patternOf(glob, !/[*?]/.test(posix.basename(glob))));
  const excluded = exclude.map((glob) => patternOf(glob, true));
  return (path) =>
    !!files?.includes(path) ||
    (included.some((one) => one.test(path)) && !excluded.some((one) => one.test(path)));
}
