/** The words of each use of a directive in a go.mod or go.work, alone or in a block. */
export function directives(text: string, name: string): string[][] {
  const uses = new RegExp(`^[ \\t]*${name}(?:\\s*\\(([^)]*)\\)|[ \\t]+(.*))`, "gm");
  return [...text.replace(/\/\/.*/g, "").matchAll(uses)]
    .flatMap(([, block, line]) => (block ?? line ?? "").split("\n"))
    .map((line) => line.match(/[^\s"`]+/g) ?? [])
    .filter((words) => words.length > 0);
}
