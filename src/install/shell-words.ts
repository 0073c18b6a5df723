/** A word, with its quotes, or an operator that ends a command. */
const TOKEN = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\&|;])+|[&|;]+/g;

export function quoted(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A leading dash would make the path an option. */
export const quotedPath = (path: string): string => quoted(path.replace(/^-/, "./-"));

export const unquoted = (word: string): string => word.replace(/^(["'])(.*)\1$/, "$2");

/**
 * The simple commands of a shell line. Each word stays as it is written, so that it means the same
 * in another line.
 */
export function commandsOf(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of line.match(TOKEN) ?? []) {
    if (/^[&|;]/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  return commands.filter((words) => words.length > 0);
}
