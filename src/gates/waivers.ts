import { syntaxOf } from "../languages/index.ts";
import { type Change, textOf } from "../model/change.ts";
import type { Finding, Span } from "../model/finding.ts";
import { Lines } from "../model/lines.ts";
import type { Verdict } from "../model/verdict.ts";
import { type FileResult, findingOf, type SourceFile } from "./findings.ts";

interface Waiver extends Span {
  rules: string[] | undefined;
  reason: string;
  /** The line that it covers: its own, or the next when it stands alone. */
  line: number;
}

const MARKER = /verify-ignore(?:\(([^)\n]*)\))?(?![\w-])[ \t]*(:?)([^\n]{0,1000})/g;
const COMMENT_START = /(?:\/\/+|\{?\/\*+|#+|<!--|\{#|\{\{!(?:--)?|<%#|\/\/-|--|;|%|^\s*\*)[ \t]*$/;
const COMMENT_END = /\s*(?:\*\/|-->|#\}|%>|(?:--)?\}\}).*$/;

/** In code only a real comment counts; in other text, anything that begins like one. */
async function commentSpans(file: SourceFile): Promise<Span[] | undefined> {
  const syntax = syntaxOf(file.path);
  if (!syntax) return undefined;
  const { withParsed } = await import("../syntax/parse.ts");
  return withParsed(
    syntax,
    file.text,
    () => false,
    ({ root }) => root.comments().map((comment) => comment.span),
  );
}

function waiversIn(file: SourceFile, comments: Span[] | undefined): Waiver[] {
  return [...file.text.matchAll(MARKER)].flatMap((match) => {
    const [whole, rules, colon, rest = ""] = match;
    const line = file.lines.lineAt(match.index);
    const before = file.text.slice(file.lines.startOf(line), match.index);
    const opening = COMMENT_START.exec(before.slice(-40));
    if (
      !opening ||
      (comments && !comments.some(({ start, end }) => start <= match.index && match.index < end))
    )
      return [];
    const isAlone = before.trim() === opening[0].trim() && !/(?:\*\/\}?|-->)\s*[^\s}]/.test(rest);
    const reason = colon ? rest.replace(COMMENT_END, "").trim() : "";
    return {
      start: match.index,
      end: match.index + whole.length,
      rules: rules?.split(",").map((rule) => rule.trim()),
      reason: /[\p{L}\p{N}]/u.test(reason) ? reason : "",
      line: isAlone ? line + 1 : line,
    };
  });
}

/**
 * Marks the findings that a comment waives, and warns of the comments in code that waive nothing.
 */
export async function applyWaivers(file: SourceFile, result: FileResult): Promise<FileResult> {
  if (!file.text.includes("verify-ignore")) return result;
  const comments = await commentSpans(file);
  const waivers = waiversIn(file, comments);
  const used = new Set<Waiver>();
  const findings = result.findings.map((finding): Finding => {
    // A formatter that breaks a long line leaves its comment after the last piece.
    const lastLine = file.lines.lineAt(finding.span.end);
    const covers = (waiver: Waiver): boolean =>
      (waiver.line === finding.line ||
        (waiver.line === lastLine && waiver.start >= finding.span.end)) &&
      (waiver.rules?.includes(finding.rule) ?? true);
    const covering = waivers.filter(covers);
    for (const waiver of covering) used.add(waiver);
    const valid = covering.find((waiver) => waiver.reason);
    if (valid) return { ...finding, waiver: valid.reason };
    return covering.length > 0
      ? {
          ...finding,
          message: `${finding.message} (its verify-ignore gives no reason, so it waives nothing)`,
        }
      : finding;
  });
  const idle = (comments ? waivers : []).filter((waiver) => !used.has(waiver));
  const warnings = idle.map((span) =>
    findingOf(file, {
      rule: "unused-waiver",
      span,
      message: "this verify-ignore waives nothing",
      code: `${span.rules} ${span.reason}`,
    }),
  );
  return { findings: [...findings, ...warnings], unchecked: result.unchecked };
}

/**
 * For a finding of a gate that compares files, after the scan of its own file has called the
 * comment unused.
 */
export async function waiveLater(
  finding: Finding,
  change: Change,
  verdict: Verdict,
): Promise<Finding> {
  const text = textOf(change.read(finding.file));
  if (!text?.includes("verify-ignore")) return finding;
  const file = { path: finding.file, text, lines: new Lines(text) };
  const [marked = finding, ...idle] = (
    await applyWaivers(file, { findings: [finding], unchecked: [] })
  ).findings;
  const isUsedNow = (other: Finding): boolean =>
    other.rule === "unused-waiver" &&
    other.file === finding.file &&
    !idle.some(({ line }) => line === other.line);
  for (const list of ["findings", "preexisting"] as const)
    verdict[list] = verdict[list].filter((other) => !isUsedNow(other));
  return marked;
}
