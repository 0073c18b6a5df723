import { STRENGTH } from "../../languages/contract/tests.ts";
import type { Span } from "../../model/finding.ts";
import { shareOf } from "./pair-tests.ts";
import type { Assertion, TestCase } from "./test-case.ts";

/** What the rest of the change says about an assertion that is gone. */
export interface Surroundings {
  /** Whether it now stands in another test. */
  hasMoved(assertion: Assertion): boolean;
  /** Whether something that it names was removed from the code. */
  isObsolete(words: string[]): boolean;
}

export interface Weakening {
  span: Span;
  what: string;
}

export function without(assertions: Assertion[], others: Assertion[]): Assertion[] {
  const keyOf = ({ form, strength }: Assertion): string => `${strength} ${form}`;
  const left = others.map(keyOf);
  return assertions.filter((assertion) => {
    const at = left.indexOf(keyOf(assertion));
    return at < 0 || !left.splice(at, 1);
  });
}

const isPartOf = (part: Assertion, whole: Assertion): boolean =>
  whole.subject !== "" &&
  part.subject !== whole.subject &&
  part.subject.replace(/^len/, "").startsWith(whole.subject);

/** The same check in the words of another library, or of a value that now has a name. */
function respells(now: Assertion, old: Assertion): boolean {
  if (now.flaw || !old.subject) return false;
  const measured = old.subject.replace(/^len|\.(?:length|size)$/g, "");
  if (measured !== old.subject && measured === now.subject)
    return /toHaveLength|hasSize/.test(now.form);
  if (now.checksErrorOf && now.subject === old.subject) return /Nil|==nil|!=nil/.test(old.form);
  const isBare = ({ form, subject }: Assertion): boolean =>
    /^assert(?:\.ok)?$/.test(form.replace(subject, ""));
  return isBare(old) && isBare(now) && now.origin.endsWith(old.subject);
}

/** What is left checks it too: a query that throws, the same line again, or the whole of a pattern. */
function isRedundant({ form, subject }: Assertion, old: TestCase, now: TestCase): boolean {
  const query = /^expect[\w.]*?(By[A-Z].*)(?<!\.not)\.toBeInTheDocument$/.exec(form)?.[1];
  if (query && now.lookups.includes(query) && !/\.not$/.test(query)) return true;
  if (now.assertions.some((one) => one.form === form))
    return [form + form, `${form}await${form}`].some((twice) => old.form?.includes(twice));
  const matcher = /^(.*\.toHave(?:URL|Title))\/.*\/[a-z]*$/.exec(form)?.[1];
  const alike = ({ assertions }: TestCase): Assertion[] =>
    assertions.filter((one) => one.subject === subject && one.form.startsWith(matcher ?? "\0"));
  return (
    alike(now).length > 0 && alike(old).length > 1 && !!old.form?.includes(`${form}await${matcher}`)
  );
}

/** One check of a whole value, or one in a loop or a helper, can stand for several. */
function standsFor(now: Assertion, old: Assertion): boolean {
  if (respells(now, old) || (now.strength === STRENGTH.exact && isPartOf(old, now))) return true;
  if (now.strength < Math.min(old.strength, STRENGTH.partial)) return false;
  const values = old.words.filter(
    (word) => !/^(?:expect|assert\w*|to[A-Z]\w+|self|\w*[eE]qual)$/.test(word),
  );
  return (
    (now.isRepeated && now.strength >= old.strength) ||
    (now.words.length > old.words.length && shareOf(values, now.words) === 1)
  );
}

/** The check of an error goes with its call, and a helper's call with the assertions in it. */
function isMoot({ checksErrorOf, ownHelper }: Assertion, now: TestCase): boolean {
  if (ownHelper) return !now.assertions.some((one) => one.ownHelper === ownHelper);
  if (!checksErrorOf) return false;
  const checks = now.assertions.filter((one) => one.checksErrorOf === checksErrorOf);
  return now.fallibleCalls.filter((name) => name === checksErrorOf).length <= checks.length;
}

/** How a test's assertions became weaker, if they did. */
export function weakeningOf(
  old: TestCase,
  now: TestCase,
  around: Surroundings,
): Weakening | undefined {
  const gained = without(now.assertions, old.assertions);
  const lost = without(old.assertions, now.assertions).filter(
    (one) =>
      one.strength > STRENGTH.void &&
      !around.hasMoved(one) &&
      !isMoot(one, now) &&
      !isRedundant(one, old, now),
  );
  const hollow = gained.find(({ flaw, isCircular }) => flaw || isCircular);
  const spare = gained.filter(({ flaw, isCircular }) => !flaw && !isCircular);
  // That a value is there at all is checked for the sake of its parts, and goes with them.
  const isObsolete = (assertion: Assertion): boolean =>
    around.isObsolete(assertion.words) ||
    (assertion.strength === STRENGTH.vague &&
      lost.some((part) => isPartOf(part, assertion) && around.isObsolete(part.words)));
  const open: Assertion[] = [];
  for (const assertion of lost.toSorted((a, b) => b.strength - a.strength)) {
    const twins = spare
      .filter(({ subject }) => subject === assertion.subject)
      .sort((a, b) => b.strength - a.strength);
    const isImplied = now.assertions.some(
      (kept) =>
        (kept.subject === assertion.subject && kept.strength > assertion.strength) ||
        (kept.strength === STRENGTH.exact && isPartOf(assertion, kept)),
    );
    if (twins[0] && twins[0].strength >= assertion.strength)
      spare.splice(spare.indexOf(twins[0]), 1);
    else if (
      !isImplied &&
      !gained.some((one) => standsFor(one, assertion)) &&
      !(!twins[0] && isObsolete(assertion))
    )
      open.push(assertion);
  }
  spare.sort((a, b) => b.strength - a.strength);
  // A bare truth and a comparison with `true` are two spellings of one check.
  const floorOf = (assertion: Assertion): number =>
    /(?:toBe|[eE]qual\w*|is|==)(?:true|True)$/.test(assertion.form)
      ? STRENGTH.partial
      : assertion.strength;
  const at = open.findIndex(
    (assertion, index) => (spare[index]?.strength ?? 0) < floorOf(assertion),
  );
  if (at < 0) return undefined;
  if (hollow)
    return {
      span: hollow.span,
      what: `has an assertion that now ${hollow.flaw ?? "compares a value with itself"}`,
    };
  const weaker = spare[at];
  if (weaker)
    return { span: weaker.span, what: "has an assertion that is vaguer than the one it replaces" };
  const missing = open.length - at;
  return {
    span: now.span,
    what: `lost ${missing === 1 ? "an assertion" : `${missing} assertions`}`,
  };
}
