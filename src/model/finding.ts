export const SEVERITIES = ["block", "disclose", "warn"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Offsets into a file's decoded text, in UTF-16 code units. */
export interface Span {
  start: number;
  end: number;
}

/** What makes two findings the same fault, wherever the code stands and however it is formatted. */
export interface Identity {
  code: string;
  /** The unsafe ingredients. Losing one leaves the same fault; gaining one makes a new fault. */
  parts: string[];
  /** Equal for the faults of a function before and after its variables are renamed. */
  shape?: string;
  /** For a flow of input: what input it is. */
  sources?: string[] | undefined;
  /** Tells apart the flows that bring the same input to one sink. */
  entry?: string | undefined;
  /** Set where the finding was moved from its sink to the line that completed the flow. */
  sinkFile?: string | undefined;
}

/** One place on a value's way from its source to a sink. */
export interface TraceStep {
  file: string;
  line: number;
  column: number;
  span: Span;
  note: string;
}

/** A replacement that is safe to make unasked. */
export interface TextEdit extends Span {
  text: string;
}

export interface Finding {
  gate: string;
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  column: number;
  message: string;
  fix: string;
  /** Lines that explain it, such as the failing part of a command's output. */
  detail?: string | undefined;
  /** The source comes first, and the sink last. */
  trace?: TraceStep[];
  /** How many failures it stands for, when that is more than one. */
  weight?: number;
  /** Set for a failure that was recorded before the turn, and therefore only warns. */
  isKnown?: boolean;
  /** A guess that only the higher efforts of `review` make. */
  isUncertain?: boolean | undefined;
  edit?: TextEdit | undefined;
  /** It only warns, though other findings of its rule block. */
  keepsSeverity?: boolean;
  span: Span;
  identity: Identity;
  /** Set when the span is a secret: what kind, and whether its format alone proves it. */
  secret?: { label: string; provider: boolean };
  /** Set when the file is not the work tree's but this branch's. */
  branch?: string;
  /** The reason of the comment that waives this finding. */
  waiver?: string;
}

export interface Unchecked {
  /** Unset for what keeps the first gate, or all of them, from a verdict. */
  gate?: string;
  file?: string;
  check?: string;
  cause: string;
  /** Set when only a piece of the file is unchecked, so that an old piece is not reported again. */
  code?: string | undefined;
}

const isAmong = (some: string[], all: string[]): boolean => some.every((one) => all.includes(one));

export function isSameFault(
  now: Pick<Finding, "rule" | "identity">,
  old: Pick<Finding, "rule" | "identity">,
): boolean {
  const [own, other] = [now.identity, old.identity];
  if (now.rule !== old.rule || own.code !== other.code) return false;
  // The same input is the same fault, whichever variables and helpers now carry it.
  if (own.sources && other.sources)
    return isAmong(own.sources, other.sources) && own.parts.length <= other.parts.length;
  return isAmong(own.parts, other.parts);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(b.secret !== undefined) - Number(a.secret !== undefined) ||
    compareText(a.file, b.file) ||
    a.line - b.line ||
    a.column - b.column ||
    compareText(a.rule, b.rule)
  );
}

export const crossesFiles = (trace: TraceStep[] = []): boolean =>
  trace.some(({ file }) => file !== trace[0]?.file);
