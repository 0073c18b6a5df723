export interface Place {
  file: string;
  line: number;
}

/** Something that went wrong in a running app. */
export interface Fault {
  rule: string;
  message: string;
  /** The source that it comes from, where that is known. */
  place?: Place | undefined;
  detail?: string[];
  /** Text that may name the place, and is not shown: a stack, or the page of a server's error. */
  trace?: string | undefined;
  isWarning?: boolean;
  /** A framework caught it, so the page lives on and shows something in its place. */
  isCaught?: boolean;
}

/** Ends a flow, or an app's start, with a fault. */
export class Failed extends Error {
  readonly fault: Fault;

  constructor(rule: string, message: string, detail: string[] = [], trace?: string) {
    super(message);
    this.fault = { rule, message, detail, trace };
  }
}

/** Ends them with no verdict. */
export class CannotCheck extends Error {}

export const OUT_OF_TIME = "the hook's own time ran out; run `notyet verify`";

export function unmet(what: string, expected: string, actual: string): Failed {
  return new Failed("step-failed", what, [`expected: ${expected}`, `actual:   ${actual}`]);
}
