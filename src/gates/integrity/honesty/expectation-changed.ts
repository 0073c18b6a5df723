import type { ProjectFiles } from "../../../languages/contract/imports.ts";
import type { Finding } from "../../../model/finding.ts";
import { groupBy } from "../../../model/maps.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { findingOf } from "../../findings.ts";
import type { Edit } from "../edits.ts";
import { withoutUnchangedTests } from "../unchanged-tests.ts";
import { withoutIndentation } from "./constants.ts";
import { type Expectation, expectationsIn } from "./expectations.ts";
import { beyond, findIn } from "./reading.ts";
import { contrasted, excerptsOf, shownTitle } from "./shown-values.ts";
import { snapshotLanguageOf } from "./suspects.ts";
import { reachAmong, swapsText } from "./tested-source.ts";

interface Swap {
  old: Expectation;
  now: Expectation;
}

async function expectationsAt(path: string, text: string, other: string): Promise<Expectation[]> {
  const rigs = await snapshotLanguageOf(path)?.testRigs?.();
  if (!rigs) return findIn(path, text, (reading) => expectationsIn(reading, other));
  return (await rigs.snapshotsIn(text)).map(({ title, ...span }) => {
    const value = withoutIndentation(text.slice(span.start, span.end));
    // In a value of several lines, masking finds a secret by the key beside it.
    const isSecret = !value.includes("\n") && title.split(/[\s.]+/).some(isSecretName);
    return { title, test: title, shape: title, subject: title, value, span, isSecret };
  });
}

/** A test may be renamed with its value, so a new title continues a lost one of the same shape. */
function swapsBetween(before: Expectation[], after: Expectation[]): Swap[] {
  const oldTests = new Set(before.map(({ test }) => test));
  const newTests = new Set(after.map(({ test }) => test));
  const placeOf = ({ test, shape, subject }: Expectation): string =>
    `${oldTests.has(test) && newTests.has(test) ? test : shape}\0${subject}`;
  const whole = (one: Expectation): string => `${placeOf(one)}\0${one.value}`;
  const gone = groupBy(beyond(before, after, whole), placeOf);
  return beyond(after, before, whole).flatMap((now) => {
    const old = gone.get(placeOf(now))?.shift();
    return old ? [{ old, now }] : [];
  });
}

function findingsOf(edit: Edit, swaps: Swap[]): Finding[] {
  if (swaps.length === 0) return [];
  const [oldExcerpt, newExcerpt] = [excerptsOf(edit.before), excerptsOf(edit.text)];
  return [...groupBy(swaps, ({ now }) => now.test).values()].map(([first, ...others]) => {
    const { old, now } = first as Swap;
    const [was, is] = contrasted(oldExcerpt(old.span), newExcerpt(now.span));
    const what =
      old.isSecret || now.isSecret || was === is
        ? "expects another value, which is not shown"
        : `expected ${was} and now expects ${is}`;
    const more = others.length > 0 ? `, with ${others.length} more changed` : "";
    return findingOf(edit, {
      rule: "expectation-changed",
      span: now.span,
      message: `the test "${shownTitle(now.title)}" ${what}${more}`,
      code: `${now.test} ${now.subject} ${now.value}`,
    });
  });
}

/** Gives the check for one edited file of tests or snapshots. */
export function changedExpectations(
  sources: Edit[],
  files: ProjectFiles,
): (edit: Edit) => Promise<Finding[]> {
  const reachesSource = reachAmong(sources, files);
  return async (edit) => {
    const { path } = edit;
    const { before, text } = snapshotLanguageOf(path) ? edit : withoutUnchangedTests(edit);
    const all = swapsBetween(
      await expectationsAt(path, before, text),
      await expectationsAt(path, text, before),
    );
    if (all.length === 0) return [];
    const test = (await snapshotLanguageOf(path)?.testRigs?.())?.testOfSnapshots(path) ?? path;
    const swaps = (await reachesSource(test))
      ? all
      : all.filter(({ old, now }) => swapsText(sources, old.value, now.value));
    return findingsOf(edit, swaps);
  };
}
