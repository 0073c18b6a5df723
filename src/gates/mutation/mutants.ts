import { diffLines } from "diff";
import { MUTATION_KINDS, type Mutation, type Mutator } from "../../languages/contract/mutations.ts";
import { isTestFile, languageFor, languageOf, syntaxOf } from "../../languages/index.ts";
import { holdsCode } from "../../languages/scripts.ts";
import { type Change, textOf } from "../../model/change.ts";
import { Lines } from "../../model/lines.ts";
import type { Node } from "../../syntax/node.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { SourceFile } from "../findings.ts";

export interface Mutant extends Mutation {
  file: SourceFile;
}

export interface Subject {
  file: SourceFile;
  /** Its text, made to fail as it loads. */
  refusing: string;
  mutants: Mutant[];
}

const LONGEST_DIFF = 5000;

export const mayBeMutated = (path: string): boolean =>
  !!syntaxOf(path) && !!languageOf(path)?.mutator && holdsCode(path) && !isTestFile(path);

export const textWith = ({ file: { text }, start, end, to }: Mutant): string =>
  text.slice(0, start) + to + text.slice(end);

export const likeliestFirst = (a: Mutant, b: Mutant): number =>
  MUTATION_KINDS.indexOf(a.kind) - MUTATION_KINDS.indexOf(b.kind);

/** A line that was only indented anew is not among them. */
function changedLines(before: string, now: string): Set<number> {
  const options = { ignoreWhitespace: true, maxEditLength: LONGEST_DIFF };
  const parts = diffLines(before, now, options) ?? [
    { added: true, removed: false, count: now.split("\n").length },
  ];
  const changed = new Set<number>();
  let line = 1;
  for (const { added, count } of parts.filter(({ removed }) => !removed))
    for (const end = line + count; line < end; line++) if (added) changed.add(line);
  return changed;
}

function mutationsUnder(
  root: Node,
  mutator: Mutator,
  lines: Lines,
  changed: Set<number>,
): Mutation[] {
  const sorted = [...changed];
  const touches = ({ start, end }: Node): boolean => {
    const [first, last] = [lines.lineAt(start), lines.lineAt(end)];
    return sorted.some((line) => first <= line && line <= last);
  };
  const found: Mutation[] = [];
  const nodes = [root];
  for (const node of nodes) {
    if (!touches(node) || mutator.isSpared(node)) continue;
    found.push(...mutator.mutationsOf(node));
    nodes.push(...node.children);
  }
  const firstDifference = ({ start, from, to }: Mutation): number =>
    start +
    Math.max(
      0,
      from.split("").findIndex((character, at) => character !== to[at]),
    );
  return found
    .filter((mutation) => changed.has(lines.lineAt(firstDifference(mutation))))
    .sort((a, b) => a.start - b.start);
}

/** The mutants of the lines that the change wrote in one file. */
export async function subjectOf(path: string, change: Change): Promise<Subject | undefined> {
  const [text, syntax] = [textOf(change.read(path)), syntaxOf(path)];
  const mutator = syntax && (await languageFor(syntax).mutator?.());
  if (!text || !syntax || !mutator) return undefined;
  const [first, ...others] = change.references.map((reference) =>
    changedLines(textOf(reference([path]).get(path)) ?? "", text),
  );
  const changed = new Set(
    [...(first ?? [])].filter((line) => others.every((set) => set.has(line))),
  );
  const file = { path, text, lines: new Lines(text) };
  const mutations = await withParsed(
    syntax,
    text,
    () => false,
    ({ root }) => mutationsUnder(root, mutator, file.lines, changed),
  );
  const mutants = mutations.map((mutation) => ({ ...mutation, file }));
  return mutants.length > 0 ? { file, refusing: mutator.refusal + text, mutants } : undefined;
}
