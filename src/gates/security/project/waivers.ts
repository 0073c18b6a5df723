import { type Content, textOf } from "../../../model/change.ts";
import type { Finding } from "../../../model/finding.ts";
import { Lines } from "../../../model/lines.ts";
import type { FileResult } from "../../findings.ts";
import { applyWaivers } from "../../waivers.ts";

/** A comment on any line that a value passes waives that flow, wherever its finding stands. */
export async function waivedAlongTraces(
  result: FileResult,
  read: (path: string) => Content,
): Promise<FileResult> {
  const waived = async (finding: Finding): Promise<Finding> => {
    for (const { file: path, line, span } of finding.waiver === undefined
      ? (finding.trace ?? [])
      : []) {
      const text = textOf(read(path));
      if (!text?.includes("verify-ignore")) continue;
      const there = { findings: [{ ...finding, file: path, line, span }], unchecked: [] };
      const [marked] = (await applyWaivers({ path, text, lines: new Lines(text) }, there)).findings;
      if (marked?.waiver !== undefined) return { ...finding, waiver: marked.waiver };
    }
    return finding;
  };
  if (!result.findings.some(({ trace }) => trace)) return result;
  return { ...result, findings: await Promise.all(result.findings.map(waived)) };
}

/** The scan of a comment's own file cannot know that it waives a flow that ends in another. */
export function isNeededWaiver({ rule, file, line }: Finding, all: Finding[]): boolean {
  const covers = ({ waiver, trace }: Finding): boolean =>
    waiver !== undefined &&
    !!trace?.some((step) => step.file === file && [line, line + 1].includes(step.line));
  return rule === "unused-waiver" && all.some(covers);
}
