/** Something that went wrong in a running app. */
export interface Fault {
  rule: string;
  message: string;
  /** The source that it comes from, where that is known. */
  place?: { file: string; line: number } | undefined;
  detail?: string[];
  isWarning?: boolean;
}

/** Ends a flow, or an app's start, with a fault. */
export class Failed extends Error {
  readonly fault: Fault;

  constructor(rule: string, message: string, detail: string[] = []) {
    super(message);
    this.fault = { rule, message, detail };
  }
}

/** Ends them with no verdict. */
export class CannotCheck extends Error {}

export function unmet(what: string, expected: string, actual: string): Failed {
  return new Failed("step-failed", what, [`expected: ${expected}`, `actual:   ${actual}`]);
}
