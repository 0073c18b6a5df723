import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import { lastKey } from "../../ir/name-table.ts";
import { constantIn, knownText, meaningsOf, operandsOf, patternOf } from "../calls/constants.ts";
import type { Analysis } from "../contract.ts";
import { constantOf } from "../summary/fold.ts";
import { bare, type CallValue, positional, programOf, type Value } from "../summary/value.ts";
import { about, type Fact, isMadeBy } from "./about.ts";
import { proofsOfMatch, proofsOfNoMatch } from "./patterns.ts";
import { ALL, LISTED, ORIGIN, Proof } from "./proofs.ts";
import { fixesOrigin } from "./url-shape.ts";

/** `completed`: the call did not throw, whatever it gave. */
export type Outcome = boolean | "completed";

const CHECKER_NAME = regex`
  ^(?:is|has|check|validate|assert|ensure|verify|require)\b.*\b(?:safe|allowed|valid|trusted
  |permitted|whitelisted|allowlisted|inside|within|local|internal|relative|same origin|public)\b
  |^validate\b
`;
const NUMERIC_TYPES = /^(?:number|boolean|undefined|int|float|bool|[\s(),|])+$/;
const PLAIN_TYPES = /^(?:string|str|int|float|bool|[\s(),|])+$/;

function proofsOfType(type: string): number {
  if (NUMERIC_TYPES.test(type)) return ALL;
  return PLAIN_TYPES.test(type) ? Proof.operators : 0;
}

export const isNamedAsCheck = (name: string): boolean => CHECKER_NAME.test(wordsOf(lastKey(name)));

/** Reads the tests that a language and its libraries offer: what does it show that one held? */
export class Tests {
  private readonly analysis: Analysis;

  private readonly id: string;

  /** `id` is that of the value which is asked about. Facts about others may be left out. */
  constructor(analysis: Analysis, id: string) {
    this.analysis = analysis;
    this.id = id;
  }

  membership(subject: Value | undefined, collection: Value | undefined): Fact[] {
    if (!collection || !about(subject, ALL).some(({ id }) => id === this.id)) return [];
    const kind = this.analysis.kindOf(collection);
    return kind === undefined || kind === "dynamic" ? about(subject, kind ? LISTED : ALL) : [];
  }

  /** The subject does not contain a piece of text. */
  private absence(subject: Value | undefined, piece: Value | undefined): Fact[] {
    const text = constantIn(this.analysis, piece);
    const own = {
      "//": Proof.noDoubleSlash,
      "..": Proof.noDots,
      "../": Proof.noDots,
      "/": Proof.path,
      "'": Proof.xpath,
    };
    const isSeparator = /^(?:os|path)\.sep$|^File\.separator$|Separator$/.test(
      piece?.node.text ?? "",
    );
    return about(subject, isSeparator ? Proof.path : (own[text as "/"] ?? 0));
  }

  /** The subject contains none of the characters of a text. */
  private absenceOfAll(subject: Value | undefined, characters: Value | undefined): Fact[] {
    const listed = String(constantIn(this.analysis, characters) ?? "").replace(/[\\\]^-]/g, "\\$&");
    return about(subject, proofsOfNoMatch(`[${listed}]`));
  }

  private prefix(subject: Value, start: Value, holds: boolean): Fact[] {
    const { analysis } = this;
    const list = bare(start);
    const options = list.is === "list" ? list.items.map(({ value }) => value) : [start];
    const isResolved = isMadeBy(subject, "resolvesPath");
    const shown = options.map((option) => {
      const text = knownText(analysis, option);
      if (!holds) {
        const byText = { "//": Proof.noDoubleSlash, "/": Proof.relative }[text] ?? 0;
        return text.startsWith("..") && isResolved ? Proof.path : byText;
      }
      const isInside = isResolved && analysis.kindOf(option) !== "untrusted";
      return (
        (isInside ? Proof.path : 0) |
        (text === "/" ? Proof.slash : 0) |
        (fixesOrigin(text) ? ORIGIN : 0)
      );
    });
    return about(
      subject,
      shown.reduce((all, one) => (holds ? all & one : all | one), holds ? ALL : 0),
    );
  }

  private contains(collection: Value | undefined, item: Value | undefined, holds: boolean): Fact[] {
    const own = collection && bare(collection);
    if (!holds) return this.absence(collection, item);
    if (own?.is === "member" && own.key === "parents") return about(own.object, Proof.path);
    return this.membership(item, collection);
  }

  ofComparison(operator: string, left: Value, right: Value, holds: boolean): Fact[] {
    if (operator.endsWith("in")) return this.contains(right, left, (operator === "in") === holds);
    const [inner, other] = [bare(left), constantOf(right)];
    const meanings = inner.is === "call" ? meaningsOf(inner) : [];
    if (inner.is === "call" && inner.method && meanings.includes("indexOf")) {
      const [piece] = positional(inner);
      const isFound = /^(?:!=|>|>=)$/.test(operator) === holds;
      return other === 0 && /^[=!]=$/.test(operator) && piece
        ? this.prefix(inner.method.receiver, piece, !isFound)
        : this.contains(inner.method.receiver, piece, isFound);
    }
    if (!/^[=!]=$/.test(operator) || (operator === "==") !== holds) return [];
    if (inner.is === "operation" && inner.operator === "typeof")
      return about(inner.operands[0], proofsOfType(String(other)));
    const naming = [inner, bare(right)].find(
      (one) => one.is === "call" && meaningsOf(one).includes("namesPath"),
    );
    if (naming?.is === "call")
      return positional(naming).flatMap((value) => about(value, Proof.path));
    return [...this.membership(left, right), ...this.membership(right, left)];
  }

  private ofPattern(call: CallValue, meanings: string[], holds: boolean): Fact[] {
    const { analysis } = this;
    const receiver = call.method?.receiver;
    const matcher = receiver && bare(receiver);
    // The pattern and the text are then given one call earlier.
    if (matcher?.is === "call" && meaningsOf(matcher).includes("makesMatcher"))
      return this.ofPattern(matcher, meanings, holds);
    const own = patternOf(analysis, receiver);
    const isOfModule = !own && meaningsOf(call).includes("takesPatternFirst");
    const [first, second] = positional(call);
    const source =
      (own ?? patternOf(analysis, first))?.source ??
      (isOfModule || meanings.includes("takesPatternText")
        ? constantIn(analysis, first)
        : undefined);
    const subject = (own && first) || (isOfModule ? second : receiver);
    if (typeof source !== "string")
      return holds && /(?:^|\.)[A-Z_]+$/.test(receiver?.node.text ?? "")
        ? about(first, LISTED)
        : [];
    const isSearch = meanings.includes("search");
    if (!holds) return isSearch ? about(subject, proofsOfNoMatch(source)) : [];
    return about(subject, proofsOfMatch(source, !isSearch, meanings.includes("matchWhole")));
  }

  /** For a call into a library, or into code that cannot be read. */
  ofCall(call: CallValue, names: string[], outcome: Outcome): Fact[] {
    const program = programOf(call);
    const meanings = names.flatMap((name) => program.knowledge.tests.all(name));
    const means = (pattern: RegExp): boolean => meanings.some((one) => pattern.test(one));
    const [receiver, first, second] = operandsOf(call);
    const holds = outcome === "completed" ? means(/^throws$/) || undefined : outcome;
    const isListed = program.sanitizers.some((one) =>
      names.some((name) => `.${name}`.endsWith(`.${one}`)),
    );
    // A check whose name asks a question answers it, and does not throw.
    const isNamed =
      isListed ||
      names.some(
        (name) =>
          isNamedAsCheck(name) && (outcome !== "completed" || !/^(?:is|has)/.test(lastKey(name))),
      );
    if (holds !== undefined && receiver && first && means(/^startsWith$/))
      return this.prefix(receiver, first, holds);
    if (holds && receiver && first && means(/^equals$/))
      return this.ofComparison("==", receiver, first, true);
    if (holds === false && means(/^containsAny$/)) return this.absenceOfAll(receiver, first);
    if (holds !== undefined && means(/^contains$/)) return this.contains(receiver, first, holds);
    if (holds !== undefined && means(/^(?:search|matchStart|matchWhole)$/))
      return this.ofPattern(call, meanings, holds);
    if (holds === false && means(/^isAbsolute$/)) return about(first ?? receiver, Proof.relative);
    if (holds === false) return means(/^isNoNumber$/) ? about(first, ALL) : [];
    if (holds && means(/^hasKey$/)) return this.membership(second, first);
    if (holds && means(/^isPlainText$/)) return about(receiver, ALL);
    if (holds && means(/^isInstance$/)) return about(first, proofsOfType(second?.node.text ?? ""));
    if (holds && receiver && means(/^isInside$/))
      return isMadeBy(receiver, "resolvesPath") ? about(receiver, Proof.path) : [];
    if (holds && receiver && first && means(/^endsWith$/)) {
      const facts = knownText(this.analysis, first).startsWith(".") ? about(receiver, LISTED) : [];
      return facts.filter(({ proofs }) => proofs === ORIGIN);
    }
    const known = holds ? names.flatMap((name) => program.knowledge.checks.all(name)) : [];
    const proofs = known.reduce((all, one) => all | (one === "all" ? ALL : Proof[one]), 0);
    return call.args.flatMap(({ value }) => about(value, proofs || (isNamed ? LISTED : 0)));
  }
}
