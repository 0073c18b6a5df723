import type { Flow } from "../../config/flows.ts";

/** Without one, an app runs only when it is due and has not passed on these files. */
export interface Request {
  apps: string[];
  /** In place of the app's own flows, for a look at the page. */
  flows?: Flow[] | undefined;
  approves?: boolean | undefined;
  /** A build or a start is waited for as long as its log moves. */
  isPatient?: boolean | undefined;
}
