import { parse } from "node:querystring";
import type { Step } from "../../../config/flows.ts";
import type { Outgoing } from "../flows/request-step.ts";
import type { Got } from "./content.ts";
import type { Clues } from "./leaks.ts";

export interface Opening {
  url: string;
  isPage: boolean;
  /** How many answers the tab had fetched before this page. */
  fetchedBefore: number;
  /** A later step may have led to another page. */
  hasActed: boolean;
}

export interface Sending {
  request: Outgoing;
  got: Got;
  /** The answers of the users who sent it first. */
  earlier?: Map<string, Got> | undefined;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return value.trim() === "" ? [] : [value];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [];
}

/** What one user of a flow has done, as far as `hiddenFrom` needs it. */
export class Trail {
  last: Opening | Sending | undefined;
  private expected: string[] = [];
  private readonly written: string[] = [];
  private readonly saved: Map<string, unknown>;

  constructor(saved: Map<string, unknown>) {
    this.saved = saved;
  }

  get savedValues(): string[] {
    return [...this.saved.values()].map(String);
  }

  begin(last: Opening | Sending): void {
    this.last = last;
    this.expected = [];
  }

  /** Hears of each step that has passed. */
  add(step: Step): void {
    const page = this.last && "url" in this.last ? this.last : undefined;
    if ("fill" in step) this.written.push(...textsIn(step.fill.with));
    if ("request" in step) {
      this.written.push(...textsIn([step.json, parse(step.body ?? "")]));
      this.expected.push(...textsIn([step.expect.contains, step.expect.json]));
    }
    if (!page) return;
    if ("see" in step) this.expected.push(...textsIn([step.see.text, step.see.name]));
    page.hasActed ||= ["click", "press", "fill", "select", "check"].some((act) => act in step);
  }

  /** Once other users have sent the same, it tells nothing to find it in their answers. */
  forgetWritten(): void {
    this.written.length = 0;
  }

  cluesWith(text: string | undefined): Clues {
    return { text, expected: this.expected, written: this.written, saved: this.savedValues };
  }
}
