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
  /** Null when that cannot be told. */
  ran: boolean | null;
}

/** The paths of a page's images, from the repository's root. */
export interface PageLook {
  path: string;
  /** As it was at the last verified run, if that saw it. */
  before?: string | undefined;
  after: string;
}

/** What verifying one app did and saw. */
export interface AppRun {
  name: string;
  /** It passed before on the same files, and was not started. */
  remembered?: boolean;
  flows: FlowRun[];
  /** The routes that the change reaches. */
  pages: { route: string; visited: boolean; cause?: string | undefined }[];
  looks?: PageLook[] | undefined;
  functions: ChangedFunction[];
  /** The variables whose dummy values were looked for. */
  canaries: string[];
  blockedHosts: string[];
  /** How many of the addresses that logins used were tried as nobody, and how that went. */
  withoutLogin?: { tried: number; refused: number; untried: number };
  /** How long it took to build, and to get ready. */
  seconds?: { build?: number; start?: number };
}

const MOST_NAMED = 3;

export function namesOf(functions: ChangedFunction[]): string {
  const names = functions
    .slice(0, MOST_NAMED)
    .map(({ name, file, line }) => `\`${name}\` in ${file}:${line}`);
  const left = functions.length - names.length;
  return names.join(", ") + (left > 0 ? ` and ${left} more` : "");
}

/** Why it is unknown whether a function ran, in the languages that have no source maps. */
const LACKS = [{ ending: ".py", lack: "no word from Python" }];

/** "5 of 6 changed functions ran in the app; `onDelete` in src/List.tsx:41 did not" */
export function coverageOf({ functions }: AppRun): string | undefined {
  const having = (ran: boolean | null): ChangedFunction[] =>
    functions.filter((one) => one.ran === ran);
  const [missed, unknown] = [having(false), having(null)];
  const shared = LACKS.find(({ ending }) => unknown.every(({ file }) => file.endsWith(ending)));
  const lack = shared?.lack ?? "no source map";
  const parts = [
    unknown.length < functions.length &&
      `${having(true).length} of ${functions.length} changed ` +
        `${functions.length === 1 ? "function" : "functions"} ran in the app`,
    missed.length > 0 && `${namesOf(missed)} did not`,
    unknown.length > 0 && `with ${lack}, notyet cannot tell whether ${namesOf(unknown)} ran`,
  ];
  return parts.filter(Boolean).join("; ") || undefined;
}

/** "tried 4 addresses with no login: 3 refused" */
export function accessOf({ withoutLogin }: AppRun): string | undefined {
  const { tried = 0, refused = 0, untried = 0 } = withoutLogin ?? {};
  if (tried + untried === 0) return undefined;
  const rest = untried > 0 ? `; ${untried} more could not be judged` : "";
  return `tried ${tried} ${tried === 1 ? "address" : "addresses"} with no login: ${refused} refused${rest}`;
}

/** Why a run that passed has not verified the change; undefined if some of the change ran. */
export function whyUnproven(apps: AppRun[]): string | undefined {
  const functions = apps.flatMap((run) => run.functions);
  const pages = apps.flatMap((run) => run.pages);
  if (functions.some(({ ran }) => ran)) return undefined;
  if (functions.some(({ ran }) => ran === null))
    return "it is not known whether any changed function ran in the app";
  if (functions.length > 0) return "no changed function ran in the app";
  const wasReached = pages.length === 0 || pages.some(({ visited }) => visited);
  return wasReached ? undefined : "no page of the change was reached";
}
