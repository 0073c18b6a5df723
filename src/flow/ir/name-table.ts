import { cached } from "../../model/maps.ts";

const compiled = new Map<string, RegExp>();

/** In a pattern, a leading `*.` stands for any owner or none, and any other `*` for any text. */
function regexOf(pattern: string): RegExp {
  return cached(compiled, pattern, () => {
    const body = pattern.replace(/^\*\./, "").replace(/[.+?^${}()|[\]\\]/g, "\\$&");
    return new RegExp(
      `^${pattern.startsWith("*.") ? "(?:.*\\.)?" : ""}${body.replaceAll("*", ".*")}$`,
    );
  });
}

const fits = (pattern: string, name: string): boolean =>
  pattern.includes("*") ? regexOf(pattern).test(name) : pattern === name;

export function lastKey(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** Looks up dotted names, such as `child_process.exec`, among the patterns of the rule files. */
export class NameTable<T> {
  private readonly byLastKey = new Map<string, [string, T][]>();
  private readonly answers = new Map<string, T[]>();
  private readonly open: [string, T][] = [];

  constructor(entries: Iterable<[string, T]>) {
    for (const entry of entries) {
      const key = lastKey(entry[0]);
      (key.includes("*") ? this.open : cached(this.byLastKey, key, () => [])).push(entry);
    }
  }

  static of(patterns: string[]): NameTable<true> {
    return new NameTable(patterns.map((pattern) => [pattern, true]));
  }

  all(name: string): T[] {
    return cached(this.answers, name, () => this.lookUp(name));
  }

  private lookUp(name: string): T[] {
    const candidates = [...(this.byLastKey.get(lastKey(name)) ?? []), ...this.open];
    return candidates.filter(([pattern]) => fits(pattern, name)).map(([, value]) => value);
  }

  /** A cheap test that spares working out a whole name. */
  mayHave(key: string): boolean {
    return this.byLastKey.has(key) || this.open.length > 0;
  }

  has(name: string): boolean {
    return this.all(name).length > 0;
  }
}
