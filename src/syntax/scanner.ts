/** Those that the native addon does not hold itself. */
export const ADDED_GRAMMARS = ["python", "go", "java"] as const;
export const GRAMMARS = ["javascript", "typescript", "tsx", ...ADDED_GRAMMARS] as const;
export type Grammar = (typeof GRAMMARS)[number] | "bash";

/** What ast-grep parses in the place of a pattern's `$`, which is no part of a name in Python or Go. */
export const EXPANDOS: Record<Grammar, string> = {
  javascript: "$",
  typescript: "$",
  tsx: "$",
  python: "µ",
  go: "µ",
  java: "$",
  bash: "µ",
};

export const commentKindsOf = (grammar: Grammar): string[] =>
  grammar === "java" ? ["line_comment", "block_comment"] : ["comment"];

/** An ast-grep rule object: `rule`, with optional `constraints`, `utils` and `transform`. */
export interface Matcher {
  rule: object;
  constraints?: object;
  utils?: object;
  transform?: object;
}

/** The part of ast-grep's node that every scanner provides. Offsets count UTF-16 code units. */
export interface RawNode {
  id(): number;
  kind(): string;
  text(): string;
  range(): { start: { index: number }; end: { index: number } };
  parent(): RawNode | null | undefined;
  children(): RawNode[];
  namedChildren(): RawNode[];
  field(name: string): RawNode | null | undefined;
  findAll(matcher: Matcher): RawNode[];
  getMatch(name: string): RawNode | null | undefined;
  getMultipleMatches(name: string): RawNode[];
  getTransformed(name: string): string | null | undefined;
}

export interface RawTree {
  root: RawNode;
  /** Frees the tree. Its nodes must not be used afterwards. */
  close(): void;
}

export type Parse = ((text: string) => RawTree) & {
  /** Parses on another thread, where the scanner can. */
  aside?(text: string): Promise<RawTree>;
};

export interface Scanner {
  parserFor(grammar: Grammar): Promise<Parse>;
}
