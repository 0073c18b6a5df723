import type { Finding, TraceStep, Unchecked } from "../model/finding.ts";
import type { NotAnalysed } from "../model/verdict.ts";
import { maskSecrets } from "../secrets/mask.ts";

const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function withoutControls(text: string): string {
  return text.replace(
    CONTROL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * Text from a repository, made fit for one line of output: no secret, and nothing that a terminal
 * would act on.
 */
export function plain(text: string): string {
  return withoutControls(maskSecrets(text));
}

/** Masking comes before cutting, since a piece of a secret is no longer known for one. */
export function shortened(text: string, longest: number): string {
  const masked = text.length > longest ? maskSecrets(text) : text;
  return masked.length > longest ? `${masked.slice(0, longest - 1)}…` : masked;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** One sentence, or none. */
export function describeNotAnalysed(all: NotAnalysed[] = [], ending = "were checked"): string[] {
  const amounts = all.map(({ language, files }) => count(files, `${language} file`));
  return all.length > 0 ? [`${amounts.join(", ")}: only secrets ${ending}.`] : [];
}

export function placeOf({ file, line }: Pick<Finding, "file" | "line">): string {
  return `${plain(file)}:${line}`;
}

export function describeUnchecked({ file, check, cause }: Unchecked): string {
  return plain(`${file ?? check}: ${cause}`);
}

/** The lines of a finding's detail, each fit for output. */
const MOST_TRACE_LINES = 12;

/** The message already tells a flow that begins and ends beside its finding. */
function traceLines({ trace = [], file, line }: Finding): string[] {
  if (trace.every((step) => step.file === file) && trace.at(-1)?.line === line) return [];
  const isAtBorder = (step: TraceStep, at: number): boolean =>
    step.line === line || [trace[at - 1], trace[at + 1]].some((other) => other?.file !== step.file);
  const shown = trace.length > MOST_TRACE_LINES ? trace.filter(isAtBorder) : trace;
  return shown.map((step) => plain(`${step.file}:${step.line} ${step.note}`));
}

export function detailLines(finding: Finding): string[] {
  const { detail } = finding;
  if (!detail) return traceLines(finding);
  return maskSecrets(detail).replaceAll("\t", "  ").split("\n").map(withoutControls);
}

export const messageOf = ({ message, isUncertain }: Finding): string =>
  plain(isUncertain ? `${message} (less certain)` : message);
