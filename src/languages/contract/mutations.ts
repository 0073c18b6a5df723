import type { Span } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";

/** In the order in which tests most often miss them. */
export const MUTATION_KINDS = ["boundary", "call", "condition", "operator", "result"] as const;

export interface Mutation extends Span {
  kind: (typeof MUTATION_KINDS)[number];
  /** The code that is replaced, and what takes its place. */
  from: string;
  to: string;
}

export interface Mutator {
  /** Whether a node and all in it is left alone: logging, types and messages. */
  isSpared(node: Node): boolean;
  mutationsOf(node: Node): Mutation[];
  /** Put before a file's text, it makes the file fail to load. */
  refusal: string;
}

export function replacing(node: Node, kind: Mutation["kind"], to: string): Mutation[] {
  return node.text === to ? [] : [{ kind, start: node.start, end: node.end, from: node.text, to }];
}

const BOUNDARIES: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
export const ARITHMETIC: Record<string, string> = {
  "+": "-",
  "-": "+",
  "*": "/",
  "/": "*",
  "%": "*",
  "+=": "-=",
  "-=": "+=",
  "*=": "/=",
};

/** The node with each of its operators swapped in turn. */
export function swapping(node: Node, swaps: Record<string, string>): Mutation[] {
  return node.tokens.flatMap(({ kind, start, end }) => {
    const other = BOUNDARIES[kind] ?? (Object.hasOwn(swaps, kind) ? swaps[kind] : undefined);
    if (!other) return [];
    const to = node.text.slice(0, start - node.start) + other + node.text.slice(end - node.start);
    return replacing(node, kind in BOUNDARIES ? "boundary" : "operator", to);
  });
}

const LOGGER = /^_*(?:console|log|logger|logging|debug|print|pprint|warn|warnings|trace)$|Logger$/i;

export const isLogging = (callee: Node | undefined): boolean =>
  (callee?.text.split(/\??\./) ?? []).some(
    (word, at, all) => LOGGER.test(word) && all[at - 1] !== "Math" && all[at - 1] !== "math",
  );
