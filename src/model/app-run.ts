export interface StepRun {
  text: string;
  status: "passed" | "failed" | "skipped";
  /** Paths of images, from the repository's root, by their caption. */
  images?: Record<string, string>;
}

export interface FlowRun {
  name: string;
  status: "passed" | "failed" | "skipped";
  steps: StepRun[];
  /** The last page's accessibility outline, when it was asked for. */
  outline?: string | undefined;
}

export interface ChangedFunction {
  name: string;
  file: string;
  line: number;
  /** Null when no source map tells. */
  ran: boolean | null;
}

/** What verifying one app did and saw. */
export interface AppRun {
  name: string;
  /** It passed before on the same files, and was not started. */
  remembered?: boolean;
  flows: FlowRun[];
  /** The routes that the change reaches. */
  pages: { route: string; visited: boolean; cause?: string }[];
  functions: ChangedFunction[];
  /** The variables whose dummy values were looked for. */
  canaries: string[];
  blockedHosts: string[];
  /** How long it took to build, and to get ready. */
  seconds?: { build?: number; start?: number };
}

/** "5 of 6 changed functions ran in the app; `onDelete` in src/List.tsx:41 did not" */
export function coverageOf({ functions }: AppRun): string | undefined {
  const having = (ran: boolean | null): ChangedFunction[] => functions.filter((one) => one.ran === ran);
  const named = (some: ChangedFunction[]): string =>
    some
      .slice(0, 3)
      .map(({ name, file, line }) => `\`${name}\` in ${file}:${line}`)
      .join(", ") + (some.length > 3 ? ` and ${some.length - 3} more` : "");
  const [missed, unknown] = [having(false), having(null)];
  const parts = [
    unknown.length < functions.length &&
      `${having(true).length} of ${functions.length} changed ${functions.length === 1 ? "function" : "functions"} ran in the app`,
    missed.length > 0 && `${named(missed)} did not`,
    unknown.length > 0 && `with no source map, notyet cannot tell whether ${named(unknown)} ran`,
  ];
  return parts.filter(Boolean).join("; ") || undefined;
}
