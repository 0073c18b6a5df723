import { type Allowance, type Functions, WRITES } from "./conditions.ts";
import { BadSyntax, splitAt, stepOf, type Token, tokensOf } from "./tokens.ts";

interface Scope {
  service: string;
  place: string;
  functions: Functions;
}

/** Semicolons are optional, so a statement also ends where the next begins. */
const STATEMENT_START = new Set(["allow", "match", "function", "service", "let", "return"]);
const SERVICE_ROOT = /^\/(?:databases\/[^/]+\/documents|b\/[^/]+\/o)/;

/** Reads the blocks of Firestore's and Cloud Storage's rules. */
class Reader {
  readonly allowances: Allowance[] = [];
  private readonly tokens: Token[];
  private at = 0;

  constructor(text: string) {
    this.tokens = tokensOf(text);
  }

  private peek(): string | undefined {
    return this.tokens[this.at]?.text;
  }

  private fail(): never {
    throw new BadSyntax((this.tokens[this.at] ?? this.tokens.at(-1))?.start ?? 0);
  }

  private take(expected?: string): string {
    const word = this.peek();
    if (word === undefined || (expected && word !== expected)) this.fail();
    this.at++;
    return word;
  }

  /** In a path, a brace after a slash opens a wildcard. */
  private header(): string {
    let text = "";
    while (this.peek() !== "{" || text.endsWith("/")) text += this.take();
    return text;
  }

  private statement(): string[] {
    const words = [this.take()];
    for (let depth = 0; ; ) {
      const next = this.peek() ?? this.fail();
      const isStart = STATEMENT_START.has(next) && !["/", "."].includes(words.at(-1) ?? "");
      if (depth === 0 && (next === ";" || next === "}" || isStart)) return words;
      depth += stepOf(next);
      words.push(this.take());
    }
  }

  private allow(scope: Scope): void {
    const start = this.tokens[this.at]?.start ?? 0;
    const words = this.statement();
    const [methods = []] = splitAt(words, ":");
    const [, keyword, ...condition] = words.slice(methods.length);
    const isBare = methods.length === words.length;
    if (methods.includes("if") || (!isBare && (keyword !== "if" || condition.length === 0)))
      this.fail();
    this.allowances.push({
      ...scope,
      place: scope.place.replace(SERVICE_ROOT, "") || "/",
      writes: WRITES.filter((method) => methods.includes(method) || methods.includes("write")),
      condition: isBare ? ["true"] : condition,
      span: { start, end: this.tokens[this.at - 1]?.end ?? start },
    });
  }

  private function({ functions }: Scope): void {
    this.take("function");
    const name = this.take();
    this.header();
    this.take("{");
    while (this.peek() !== "}") {
      const [keyword, ...words] = this.peek() === ";" ? [this.take()] : this.statement();
      if (keyword === "return") functions.set(name, words);
    }
    this.take("}");
  }

  private nested(outer: Scope): void {
    const [keyword, name] = [this.take(), this.header()];
    const own = keyword === "service" ? { service: name } : { place: outer.place + name };
    this.take("{");
    this.block({ ...outer, ...own, functions: new Map() }, "}");
    this.take("}");
  }

  block(scope: Scope, end?: string): void {
    const first = this.allowances.length;
    for (let next = this.peek(); next !== end; next = this.peek()) {
      if (next === ";") this.take();
      else if (next === "allow") this.allow(scope);
      else if (next === "function") this.function(scope);
      else if (next === "match" || next === "service") this.nested(scope);
      else if (next === "rules_version") this.statement();
      else this.fail();
    }
    // A function may stand below its use, and an inner one hides an outer.
    for (const one of this.allowances.slice(first))
      one.functions = new Map([...scope.functions, ...one.functions]);
  }
}

export function allowancesIn(text: string): Allowance[] {
  const reader = new Reader(text);
  reader.block({ service: "", place: "", functions: new Map() });
  return reader.allowances;
}
