import { TooComplex } from "../model/failure.ts";
import type { Span } from "../model/finding.ts";
import { once } from "../model/maps.ts";
import { leaveBusyThreads } from "../system/ending.ts";
import { engineFor } from "./engine.ts";
import { Node } from "./node.ts";
import {
  blanked,
  topLevelPieces,
  withPlainNew,
  withPlainUsing,
  withSimplerTypes,
} from "./repair.ts";
import type { Grammar, Parse, RawTree } from "./scanner.ts";
import type { Script, Syntax } from "./script.ts";

export interface Parsed {
  root: Node;
  grammar: Grammar;
  /** Code that matters to the caller and that no attempt could parse. */
  unparsed: Span[];
}

interface Attempt {
  tree: RawTree;
  root: Node;
  grammar: Grammar;
  parse: Parse;
  text: string;
  errors: Span[];
}

const WORTH_A_THREAD = 2000;
const ERROR = { kind: "ERROR" };
const size = (spans: Span[]): number =>
  spans.reduce((sum, span) => sum + span.end - span.start + 1, 0);
const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** An error misleads the parser about its neighbours too, so its whole lines count as damaged. */
function wholeLines(text: string, { start, end }: Span): Span {
  const lineEnd = text.indexOf("\n", end);
  return { start: text.lastIndexOf("\n", start) + 1, end: lineEnd < 0 ? text.length : lineEnd };
}

function damagedSpans(text: string, root: Node): Span[] {
  const spans: Span[] = [];
  for (const error of root.findAll(ERROR)) {
    const last = spans.at(-1);
    if (!last || error.start > last.end) spans.push(wholeLines(text, error));
    else if (error.end > last.end) last.end = wholeLines(text, error).end;
  }
  return spans;
}

/**
 * Some twenty times what real code of that size takes, for its parse and again for its analysis.
 */
const budgetFor = (text: string): number => 3000 + text.length / 100;

const TICK_MS = 250;
const abandoned = new Set<string>();

/**
 * Recovering from thousands of errors in a row takes the parser quadratic time, and it cannot be
 * interrupted.
 */
function inTime(parse: (text: string) => Promise<RawTree>, text: string): Promise<RawTree> {
  if (abandoned.has(text)) throw new TooComplex();
  return new Promise((resolve, reject) => {
    let left = budgetFor(text);
    // Counted in ticks, so that the time which this thread spends on other files is not held
    // against this one.
    const timer = setInterval(() => {
      left -= TICK_MS;
      if (left > 0) return;
      clearInterval(timer);
      abandoned.add(text);
      leaveBusyThreads();
      reject(new TooComplex());
    }, TICK_MS);
    parse(text)
      .then(resolve, reject)
      .finally(() => clearInterval(timer));
  });
}

function parsesAlone(parse: Parse, text: string): boolean {
  const tree = parse(text);
  const sound = tree.root.findAll({ rule: ERROR }).length === 0;
  tree.close();
  return sound;
}

export interface OpenTree extends Parsed {
  /** The code that does not parse. Undefined where some was left out, to save the rest. */
  damaged(): string[] | undefined;
  /** From now on, the analysis has as long as the text's size allows. */
  startClock(): void;
  close(): void;
}

const NOTHING_MATTERS = (): boolean => false;
const hasSecondAttempt = (grammar: Grammar, source: string): boolean =>
  grammar === "go" ? source.includes("new(") : grammar !== "python" && grammar !== "java";

type Request = [grammar: Grammar, text: string];

/**
 * Asks for one parse after another. Where the grammar fails, it tries the language's other
 * grammars, simpler type syntax, and at last the text without the broken statements that do not
 * matter.
 */
function* attemptsAt(
  { family, grammars }: Syntax,
  source: string,
  matters: (code: string) => boolean,
): Generator<Request, OpenTree, [Parse, RawTree]> {
  const attempts: Attempt[] = [];
  // The search for errors takes about as long as the parse.
  const ignoresErrors =
    matters === NOTHING_MATTERS && !grammars.some((one) => hasSecondAttempt(one, source));
  function* attempt(grammar: Grammar, text: string): Generator<Request, Attempt, [Parse, RawTree]> {
    const [parse, tree] = yield [grammar, text];
    const root = Node.rootOf(tree.root, grammar, text);
    attempts.push({
      tree,
      root,
      grammar,
      parse,
      text,
      errors: ignoresErrors ? [] : damagedSpans(text, root),
    });
    return attempts.reduce((best, next) => (size(next.errors) < size(best.errors) ? next : best));
  }
  const codeAt = (span: Span): string => source.slice(span.start, span.end);

  let best: Attempt | undefined;
  try {
    const [first, ...others] = grammars as [Grammar, ...Grammar[]];
    // The TypeScript grammar always fails on a variance mark, so a file with one is simplified at
    // once.
    const isSimplified =
      first.startsWith("t") && /[<,]\s*(?:in|out) (?:out )?[A-Z]\w*\s*[,>=]/.test(source);
    best = yield* attempt(first, isSimplified ? withSimplerTypes(source) : source);
    for (const grammar of others)
      if (best.errors.length > 0) best = yield* attempt(grammar, source);
    if (best.errors.length > 0 && best.grammar.startsWith("t") && !isSimplified)
      best = yield* attempt(best.grammar, withSimplerTypes(source));
    if (best.errors.length > 0 && family === "js" && source.includes("using("))
      best = yield* attempt(best.grammar, withPlainUsing(best.text));
    if (best.errors.length > 0 && first === "go" && hasSecondAttempt(first, source))
      best = yield* attempt(first, withPlainNew(source, best.errors));
    const whole = best;
    if (best.errors.some((span) => matters(codeAt(span)))) {
      const { errors, parse, text } = best;
      const broken = topLevelPieces(text)
        .filter((piece) => errors.some((error) => overlap(error, piece)) && !matters(codeAt(piece)))
        .filter((piece) => !parsesAlone(parse, text.slice(piece.start, piece.end)));
      if (broken.length > 0) best = yield* attempt(best.grammar, blanked(text, broken));
    }
    const { root, grammar, errors, tree } = best;
    const unparsed = errors.filter((span) => matters(codeAt(span)));
    const startClock = (): void => root.allow(budgetFor(source));
    const isWhole = best === whole;
    const damaged = once(() =>
      isWhole ? (ignoresErrors ? damagedSpans(source, root) : errors).map(codeAt) : undefined,
    );
    return { root, grammar, unparsed, damaged, startClock, close: () => tree.close() };
  } finally {
    for (const one of attempts) if (one !== best) one.tree.close();
  }
}

/** Parses a text, on another thread where that pays. The caller closes the tree. */
export async function openParsed(
  syntax: Syntax,
  source: string,
  matters: (code: string) => boolean,
): Promise<OpenTree> {
  const attempts = attemptsAt(syntax, source, matters);
  for (let next = attempts.next(); ; ) {
    if (next.done) return next.value;
    const [grammar, text] = next.value;
    const { parse } = await engineFor(grammar);
    const isLong = parse.aside && text.length > WORTH_A_THREAD;
    next = attempts.next([
      parse,
      parse.aside && isLong ? await inTime(parse.aside, text) : parse(text),
    ]);
  }
}

/** For a caller that cannot wait, and has loaded the grammars. */
export function parseAtOnce(
  { syntax, text: source }: Script,
  parserFor: (grammar: Grammar) => Parse,
): OpenTree {
  const attempts = attemptsAt(syntax, source, NOTHING_MATTERS);
  for (let next = attempts.next(); ; ) {
    if (next.done) return next.value;
    const [grammar, text] = next.value;
    next = attempts.next([parserFor(grammar), parserFor(grammar)(text)]);
  }
}

/** Parses a text and lends the tree to `use`. */
export async function withParsed<T>(
  syntax: Syntax,
  source: string,
  matters: (code: string) => boolean,
  use: (parsed: Parsed) => T,
): Promise<T> {
  const parsed = await openParsed(syntax, source, matters);
  try {
    parsed.startClock();
    return use(parsed);
  } finally {
    parsed.close();
  }
}
