import type { Flow, Step } from "../../../config/flows.ts";
import { cached } from "../../../model/maps.ts";
import type { Credentials } from "./user.ts";

export interface SignedIn {
  credentials: Credentials;
  saved: Map<string, unknown>;
}

/** Ends a flow whose login has failed, and has been reported already. */
export class LoginFailed extends Error {}

/** The headers of a request that name what it saves are meant for all that comes after it. */
export function withLaterHeaders(step: Step): { now: Step; later: Record<string, string> } {
  if (!("request" in step)) return { now: step, later: {} };
  const namesSaved = ([, value]: [string, string]): boolean =>
    Object.keys(step.save).some((name) => value.includes(`{${name}}`));
  const headers = Object.entries(step.headers);
  return {
    now: { ...step, headers: Object.fromEntries(headers.filter((header) => !namesSaved(header))) },
    later: Object.fromEntries(headers.filter(namesSaved)),
  };
}

/** Runs each login when it is first needed, and keeps what it brought. */
export class Logins {
  private readonly flows: Map<string, Flow>;
  private readonly run: (flow: Flow) => Promise<SignedIn | undefined>;
  private readonly done = new Map<string, Promise<SignedIn | undefined>>();

  constructor(flows: Map<string, Flow>, run: (flow: Flow) => Promise<SignedIn | undefined>) {
    this.flows = flows;
    this.run = run;
  }

  get names(): string[] {
    return [...this.flows.keys()];
  }

  async signIn(name: string): Promise<SignedIn> {
    const signedIn = await cached(this.done, name, () => this.run(this.flows.get(name) as Flow));
    if (!signedIn) throw new LoginFailed();
    return signedIn;
  }

  forget(name: string): void {
    this.done.delete(name);
  }
}
