import { posix } from "node:path";
import { STRENGTH } from "../../languages/contract/tests.ts";
import { isTestFile, syntaxOf } from "../../languages/index.ts";
import { causeOf } from "../../model/failure.ts";
import type { Finding, Span, Unchecked } from "../../model/finding.ts";
import { groupBy, once } from "../../model/maps.ts";
import { regex, regexWith } from "../../model/regex.ts";
import { type FileResult, findingOf } from "../findings.ts";
import { assertingHelpers, type Sources } from "./asserting-helpers.ts";
import { weakeningOf, without } from "./assertions.ts";
import type { Edit } from "./edits.ts";
import { pairTests, shareOf } from "./pair-tests.ts";
import { readTests } from "./read-tests.ts";
import type { Helper, TestCase, TestFile } from "./test-case.ts";
import { withoutUnchangedTests } from "./unchanged-tests.ts";

/** A title that says that running to its end is all that the test asks. */
const ONLY_RUNS = regexWith("i")`
  (?:not?|n't|never|without)[ _]?(?:an?[ _])?(?:panic|throw|rais|crash|error|fail|hang|block|deadlock)
  |idempoten|nil[ _]?safe
`;

/** Tells which names and texts the change removed from the code that is not tests. */
function removedFromCode(edits: Edit[]): (words: string[]) => boolean {
  const sources = edits.filter(({ path }) => !isTestFile(path) && !/\.(?:md|txt|lock)$/.test(path));
  const joined = (side: "before" | "text") =>
    once(() => sources.map((edit) => edit[side]).join("\n"));
  const wordsOf = (text: () => string) => once(() => new Set(text().match(/[\w$]+/g)));
  const [before, after] = [joined("before"), joined("text")];
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)];
  const isGone = (word: string): boolean =>
    /^[\w$]+$/.test(word)
      ? oldWords().has(word) && !newWords().has(word)
      : before().includes(word) && !after().includes(word);
  return (words) =>
    words.some(
      (word) => word.length > 2 && !/^[\d.]+$/.test(word) && !COMMON.test(word) && isGone(word),
    );
}

const COMMON = regex`
  ^(?:length|len|map|filter|push|join|then|toString|slice|self|str|int|list|Error|Date|Promise
  |JSON|Math|Object|Array|String|Number|not|get|set|json|result|value|data)$
`;

/** The names by which runners find test files, unless they are told others. */
const COLLECTED = regex`
  [._-](?:test|spec|cy|e2e)\.\w+$|(?:^|\/)(?:test[^/]*\.py$|__tests__\/)
  |(?:\/Test\w*|Tests?|TestCase|IT)\.java$
`;

/** A file of another name runs only if a collected one imports it. */
const isCollected = (path: string, edits: Edit[]): boolean =>
  COLLECTED.test(path) ||
  edits.some((edit) => COLLECTED.test(edit.path) && edit.text.includes(posix.parse(path).name));

/** Whether a test's loop has the values of an old test, and asserts on what that did. */
function loopsOver(test: TestCase, old: TestCase): boolean {
  const wordsOf = ({ literals }: TestCase): string[] => literals.join(" ").match(/\w+/g) ?? [];
  return (
    old.literals.length > 0 &&
    old.assertions.length > 0 &&
    old.assertions.every(({ subject, strength }) =>
      test.assertions.some(
        (one) => one.isRepeated && one.subject === subject && one.strength >= strength,
      ),
    ) &&
    shareOf(wordsOf(old), wordsOf(test)) === 1
  );
}

export async function compareTests(edits: Edit[], sources: Sources): Promise<FileResult> {
  const files: { edit: Edit; before: TestFile | undefined; after: TestFile }[] = [];
  const unchecked: Unchecked[] = [];
  for (const edit of edits.filter(({ path }) => isTestFile(path) && syntaxOf(path))) {
    let cause = "it does not parse, so its tests cannot be compared; correct its syntax";
    const giveUp = (error: unknown): undefined => {
      cause = causeOf(error);
    };
    const read = ({ before, text }: Pick<Edit, "before" | "text">) =>
      Promise.all([before, text].map((side) => readTests(edit.path, side).catch(giveUp)));
    const changed = withoutUnchangedTests(edit);
    let [before, after] = await read(changed);
    // Odd strings can mislead the search for unchanged tests, so that it cuts one in two.
    if (changed !== edit && !(before && after)) [before, after] = await read(edit);
    if (after) files.push({ edit, before, after });
    else unchecked.push({ gate: "integrity", file: edit.path, cause });
  }
  const oldTests = files.flatMap(({ before }) => before?.tests ?? []);
  const present = files.flatMap(({ after }) => after.tests);
  const pairs = pairTests(oldTests, present);
  const isObsolete = removedFromCode(edits);
  const gains = new Map(
    present.map((test) => [test, without(test.assertions, pairs.get(test)?.assertions ?? [])]),
  );
  const gainers = groupBy(
    [...gains].flatMap(([test, gained]) =>
      gained.filter(({ flaw }) => !flaw).map(({ form }) => ({ form, test })),
    ),
    ({ form }) => form,
  );
  const asserts = assertingHelpers(sources);
  const kept = new Set(pairs.values());
  const forms = new Set(present.map(({ form }) => form));
  const loops = [...gains]
    .filter(([, gained]) => gained.some(({ isRepeated }) => isRepeated))
    .map(([test]) => test);

  const findings = new Map<string, Finding>();
  const report = (edit: Edit, rule: string, span: Span, test: TestCase, what: string): void => {
    const message = `the test "${test.title}" ${what}`;
    // One mark on a suite is one finding, however many tests it covers.
    const key =
      rule === "test-disabled"
        ? `${edit.path} ${span.start}`
        : `${edit.path} ${test.suite} ${message}`;
    if (!findings.has(key))
      findings.set(key, findingOf(edit, { rule, span, message, code: `${test.suite} ${message}` }));
  };

  for (const { edit, before, after } of files.filter((file) => file.before)) {
    for (const test of after.tests) {
      const old = pairs.get(test);
      if (old && COLLECTED.test(old.file) && !isCollected(test.file, edits))
        report(
          edit,
          "test-removed",
          test.span,
          test,
          "has moved to a file that, by its name, the runner does not collect",
        );
      const marks = test.marks.filter(
        (mark) =>
          !old?.marks.some(
            ({ what, hasCondition }) => what === mark.what && (mark.hasCondition || !hasCondition),
          ) &&
          (old ?? (!mark.hasCondition && test.form !== undefined && !/^\{?\}?$/.test(test.form))),
      );
      const lostRows =
        test.rows.length > 0 && old
          ? old.rows.filter((row) => !present.some(({ rows }) => rows.includes(row)))
          : [];
      const fewerRows = Math.min(lostRows.length, (old?.rows.length ?? 0) - test.rows.length);
      if (fewerRows > 0 && !isObsolete(old?.literals ?? []))
        report(edit, "test-removed", test.span, test, `lost ${fewerRows} of its table's rows`);
      for (const { span, what } of marks) report(edit, "test-disabled", span, test, what);
      if (
        test.marks.some(
          (mark) =>
            !mark.what.includes("focused") && (!mark.hasCondition || !old || marks.includes(mark)),
        ) ||
        test.form === undefined ||
        (test.form === old?.form && without(old.assertions, test.assertions).length === 0)
      )
        continue;
      const isNewHelper = (helper: Helper): boolean =>
        !old?.helpers.some(({ name }) => name === helper.name);
      const weakening =
        old &&
        weakeningOf(old, test, {
          isObsolete,
          hasMoved: ({ form }) => !!gainers.get(form)?.some((one) => one.test !== test),
        });
      const isEmpty = test.assertions.every(({ strength }) => strength === STRENGTH.void);
      // Helpers are looked up last, since that may read every file of the tests.
      if (!weakening && !isEmpty) continue;
      const asserting = test.helpers.filter((helper) => asserts(test, helper));
      if (asserting.some(isNewHelper)) continue;
      const isExpected = old
        ? old.helpers.some(
            (helper) =>
              !test.helpers.some(({ name }) => name === helper.name) && asserts(test, helper),
          )
        : !(ONLY_RUNS.test(test.title) && test.assertions.length === 0 && test.names.length > 0);
      if (weakening) report(edit, "assertion-weakened", weakening.span, test, weakening.what);
      else if (asserting.length === 0 && isExpected)
        report(edit, "assertion-weakened", test.span, test, "asserts nothing that can fail");
    }

    for (const old of (before?.tests ?? []).filter(
      (test) => !kept.has(test) && test.form !== undefined,
    )) {
      const comment = after.comments.find(
        ({ text }) =>
          text.includes(old.title) &&
          /\b(?:test|it|def|func|void|Run)\b.*\(/.test(text) &&
          !edit.before.includes(text),
      );
      const isInTable = files.some((file) =>
        file.after.tests.some(
          (test) =>
            test.isTable &&
            test.form !== undefined &&
            shareOf(old.names, test.names) >= 0.5 &&
            shareOf(
              old.literals,
              test.literals.length > 0 && shareOf(old.literals, test.literals) === 1
                ? test.literals
                : file.after.literals,
            ) === 1,
        ),
      );
      const isMerged =
        (old.assertions.length > 0 && old.assertions.every(({ form }) => gainers.has(form))) ||
        loops.some((test) => loopsOver(test, old));
      const isDuplicate = forms.has(old.form);
      const routes = old.literals.filter((text) => /^\/\w|^[A-Z][a-z]/.test(text));
      if (comment) report(edit, "test-disabled", comment, old, "is commented out");
      else if (!isInTable && !isMerged && !isDuplicate && !isObsolete([...old.names, ...routes])) {
        const start = Math.min(
          edit.lines.startOf(edit.before.slice(0, old.span.start).split("\n").length),
          edit.text.length,
        );
        report(
          edit,
          "test-removed",
          { start, end: start },
          old,
          "is gone, while the code that it tests remains",
        );
      }
    }
  }
  return { findings: [...findings.values()], unchecked };
}
