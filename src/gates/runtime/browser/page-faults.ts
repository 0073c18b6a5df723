import type { ConsoleMessage } from "playwright-core";
import { regexWith } from "../../../model/regex.ts";
import { shortened } from "../../../report/plain.ts";
import type { Fault } from "../fault.ts";
import { CAUGHT_MARK, type Caught } from "./caught-errors.ts";

const HYDRATION = regexWith("is")`
    hydrat\w+.*(?:fail|mismatch|error|did(?: not|n't) match)|(?:error|mismatch).*hydrat
    |did not match.*server|Minified React error #4(?:18|2[235])`;
const MOST_FAULTS = 50;
const MOST_DETAIL_LINES = 8;

const breaksPage = ({ isWarning, isCaught, rule }: Fault): boolean =>
  !isWarning && !isCaught && rule !== "secret-reached-browser";

function caughtIn(text: string): Caught | undefined {
  try {
    return text.startsWith(CAUGHT_MARK)
      ? Object(JSON.parse(text.slice(CAUGHT_MARK.length)))
      : undefined;
  } catch {
    return undefined;
  }
}

/** What went wrong in a page with no step asking, each thing once. */
export class PageFaults {
  /** Resolves on the first fault after which waiting on is pointless. */
  readonly broken: Promise<void>;
  private all: Fault[] = [];
  private readonly taken = new Set<Fault>();
  /**
   * The first line of each error that was thrown, which frameworks log again in their own words.
   */
  private readonly thrown = new Set<string>();
  private readonly allow: string[];
  private readonly mask: (text: string) => string;
  private lastLogged = "";
  private onBroken = (): void => {};

  constructor(allow: string[], mask: (text: string) => string) {
    this.allow = allow;
    this.mask = mask;
    this.broken = new Promise((resolve) => {
      this.onBroken = resolve;
    });
  }

  get isBroken(): boolean {
    return this.all.some(breaksPage);
  }

  get hasCaught(): boolean {
    return this.all.some(({ isCaught }) => isCaught);
  }

  /** The errors that the page threw or logged. */
  get errors(): string[] {
    return this.all.filter(({ rule }) => rule === "page-error").map(({ message }) => message);
  }

  takeNew(): Fault[] {
    const fresh = this.all.filter((fault) => !this.taken.has(fault));
    for (const fault of fresh) this.taken.add(fault);
    return fresh;
  }

  note(given: Fault): Fault | undefined {
    const [first = "", ...more] = this.mask(given.message).trim().split("\n");
    const message = shortened(first, 400);
    const isAllowed = this.allow.some((part) => given.message.includes(part));
    const isRepeat = this.all.some((other) => other.message === message);
    const hasRoom = this.all.length < MOST_FAULTS * (given.isWarning ? 1 : 2);
    if (isAllowed || isRepeat || !hasRoom) return undefined;
    const detail = [...more.filter(Boolean).slice(0, MOST_DETAIL_LINES), ...(given.detail ?? [])];
    const fault = { ...given, message, detail };
    this.all.push(fault);
    if (breaksPage(fault)) this.onBroken();
    return fault;
  }

  noteThrown({ name, message = "", stack }: Caught, isCaught: boolean): void {
    const [gist = ""] = message.split("\n");
    const isSame = ({ trace }: Fault): boolean => gist !== "" && !!trace?.includes(gist);
    // React's development build throws an error at the window before its boundary gets it.
    const echoes = this.all.filter(
      (fault) => isSame(fault) && (fault.isWarning || (isCaught && !fault.isCaught)),
    );
    if (!isCaught && this.thrown.has(gist)) return;
    this.all = this.all.filter((fault) => !echoes.includes(fault));
    if (gist) this.thrown.add(gist);
    const what = `${name || "error"}: ${message}`;
    const words = isCaught ? `the framework caught ${what}` : `uncaught ${what}`;
    this.note({ rule: "page-error", message: words, trace: `${gist}\n${stack}`, isCaught });
  }

  private noteCaught(caught: Caught): void {
    const [, name, message] = /^(\w*Error): (.*)/.exec(this.lastLogged) ?? [];
    if (caught.message !== undefined) this.noteThrown(caught, true);
    else if (message && !message.startsWith("NEXT_"))
      this.noteThrown({ name, message, stack: this.lastLogged }, true);
  }

  noteConsole(entry: ConsoleMessage): void {
    const [text, type] = [entry.text(), entry.type()];
    const caught = caughtIn(text);
    if (caught) this.noteCaught(caught);
    const isHydration = HYDRATION.test(text) && /^(?:error|warning)$/.test(type);
    // A failed request is judged where it fails.
    if ((type !== "error" && !isHydration) || text.startsWith("Failed to load resource")) return;
    if (/^\w*Error: /.test(text)) this.lastLogged = text;
    if (!isHydration && [...this.thrown].some((gist) => text.includes(gist))) return;
    const { url, lineNumber, columnNumber } = entry.location();
    const trace = `${text} ${url}:${lineNumber + 1}:${columnNumber + 1}`;
    this.note({
      rule: "page-error",
      message: `console.${type}: ${text}`,
      isWarning: !isHydration,
      trace,
    });
  }
}
