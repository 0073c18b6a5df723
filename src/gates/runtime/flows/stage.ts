import type { Flow } from "../../../config/flows.ts";
import type { FlowRun } from "../../../model/app-run.ts";
import type { Repo } from "../../../system/git/repo.ts";
import type { Got } from "../access/content.ts";
import type { Surroundings, Tab } from "../browser/tab.ts";
import type { Fault } from "../fault.ts";
import type { Planned } from "../plan.ts";
import type { Server } from "../servers/server.ts";
import type { Logins } from "./logins.ts";
import type { Passwords } from "./passwords.ts";

/** Something that a login got with a GET. */
export interface Sighting {
  got: Got;
  /** It is what the browser showed. */
  isPage: boolean;
  user: string;
  flow: Flow;
  step: number;
  saved: string[];
}

/** What the flows of one run of an app share. */
export interface Stage extends Surroundings {
  repo: Repo;
  planned: Planned;
  server: Pick<Server, "url" | "cwd" | "env" | "placeholders">;
  /** What `{name}` stands for before any step has saved a value. */
  placeholders: Map<string, string>;
  logins: Logins;
  passwords: Passwords;
  /** Unset where nothing is tried as nobody. */
  access:
    | { add(sighting: Sighting, stage: Stage): void; tryAll(stage: Stage): Promise<void> }
    | undefined;
  newTab(): Promise<Tab>;
  /** Hears of each page that a flow is done with. */
  onPageLeft(tab: Tab, user: string): Promise<void>;
  /** How long a page may take to load. */
  openMs: number;
  approves: boolean;
  /** The caller wants to see the last page, whatever happens. */
  shows: boolean;
  /** False for a run of the baseline, whose images would overwrite those of the change. */
  keepsEvidence: boolean;
}

/** Where a flow's last `open` ended up. */
export interface Landing {
  status: number | undefined;
  /** The whole address, where it is not one of the apps'. */
  path: string;
  asksForPassword: boolean;
  /** One of the page's own requests got 401 or 403. */
  hadRefusal?: boolean;
}

export interface Driven {
  flow: Flow;
  run: FlowRun;
  /** Each with the step at which it was seen. */
  faults: (Fault & { step: number })[];
  whyUnchecked?: string;
  landing?: Landing | undefined;
}
