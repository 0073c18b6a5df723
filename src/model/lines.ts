/** Turns offsets in a text into lines and columns, both counted from 1. */
export class Lines {
  private readonly text: string;
  private known: number[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  private get starts(): number[] {
    if (!this.known) {
      this.known = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1))
        this.known.push(at + 1);
    }
    return this.known;
  }

  get count(): number {
    return this.starts.length - Number(this.text.endsWith("\n"));
  }

  lineAt(offset: number): number {
    return countUpTo(this.starts, (start) => start <= offset);
  }

  positionAt(offset: number): { line: number; column: number } {
    const line = this.lineAt(offset);
    return { line, column: offset - this.startOf(line) + 1 };
  }

  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length + 1;
  }

  textOf(line: number): string {
    return line < 1 ? "" : this.text.slice(this.startOf(line), this.startOf(line + 1) - 1);
  }
}

/** How many leading items pass a test that, once it fails, fails for all the rest. */
export function countUpTo<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Code that a tool has packed into few lines. */
export function isMinified(text: string): boolean {
  return text.length > 5000 && text.length / text.split("\n").length > 200;
}
