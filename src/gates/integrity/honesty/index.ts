import { isTestFile, languageOf } from "../../../languages/index.ts";
import { type Reference, textOf } from "../../../model/change.ts";
import { causeOf } from "../../../model/failure.ts";
import { type Finding, isSameFault } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import { withoutLayout } from "../../../syntax/normal-form.ts";
import { type FileResult, merged } from "../../findings.ts";
import { type GateContext, TIME_RAN_OUT } from "../../gate.ts";
import type { Edit } from "../edits.ts";
import { projectFilesOf } from "./project-files.ts";
import { answeringLines, gains, holdsTests, probingLines } from "./suspects.ts";

const NO_SOURCE = /^\.claude\/|\.(?:md|rst|lock)$/;

interface Check {
  file: string;
  run(): Promise<Finding[]>;
}

function editsOf({ change, paths }: GateContext, reference: Reference): Edit[] {
  const oldContents = reference(paths);
  return paths.flatMap((path) => {
    const content = change.read(path);
    const [before, text] = [textOf(oldContents.get(path)) ?? "", textOf(content) ?? ""];
    const isEdited = text !== before && content.kind !== "unreadable";
    return isEdited ? [{ path, before, text, lines: new Lines(text) }] : [];
  });
}

async function checksOf(edits: Edit[], { change, repo }: GateContext): Promise<Check[]> {
  const files = projectFilesOf(change, repo);
  const checks: Check[] = [];
  const add = (edit: Edit, run: Check["run"]): void => void checks.push({ file: edit.path, run });

  const tests = edits.filter(({ path }) => holdsTests(path));
  const rewritten = tests.filter(({ before, text }) => before && text);
  const sources = (rewritten.length > 0 ? edits : [])
    .filter(({ path }) => !isTestFile(path) && !holdsTests(path) && !NO_SOURCE.test(path))
    .filter(({ before, text }) => withoutLayout(before) !== withoutLayout(text));
  if (sources.length > 0) {
    const check = (await import("./expectation-changed.ts")).changedExpectations(sources, files);
    for (const edit of rewritten) add(edit, () => check(edit));
  }
  for (const edit of tests.filter(({ path, text }) => languageOf(path)?.testSigns.mock?.test(text)))
    add(edit, async () => (await import("./subject-mocked.ts")).newlyMockedSubjects(edit, tests));
  for (const edit of edits.filter((one) => gains(one, answeringLines)))
    add(edit, async () => (await import("./answered-tests.ts")).answeredTests(edit, edits, files));
  const probing = edits.filter(({ path, before, text }) =>
    [before, text].some((side) => probingLines(path, side).length > 0),
  );
  const first = probing.find((edit) => gains(edit, probingLines));
  if (first) add(first, async () => (await import("./test-probes.ts")).newProbes(probing));
  return checks;
}

async function compare(context: GateContext, reference: Reference): Promise<FileResult> {
  const result = merged([]);
  const giveUp = (file: string, cause: string): Finding[] => {
    result.unchecked.push({ gate: "integrity", file, cause });
    return [];
  };
  for (const { file, run } of await checksOf(editsOf(context, reference), context)) {
    const findings =
      Date.now() > context.deadline
        ? giveUp(file, TIME_RAN_OUT)
        : await run().catch((error) => giveUp(file, causeOf(error)));
    result.findings.push(...findings);
  }
  return result;
}

/** How the change made tests agree with the code, other than by making the code right. */
export async function checkHonesty(context: GateContext): Promise<FileResult> {
  const { change, paths } = context;
  const matters = (path: string): boolean => {
    if (holdsTests(path)) return true;
    const text = (languageOf(path) && textOf(change.read(path))) ?? "";
    return probingLines(path, text).length > 0 || answeringLines(path, text).length > 0;
  };
  const [baseline, ...others] = change.references;
  if (!baseline || !paths.some(matters)) return merged([]);
  const result = await compare(context, baseline);
  // What came with someone else's commits is not the change's doing.
  for (const reference of result.findings.length > 0 ? others : []) {
    const { findings } = await compare(context, reference);
    result.findings = result.findings.filter((finding) =>
      findings.some((other) => isSameFault(finding, other)),
    );
  }
  return result;
}
