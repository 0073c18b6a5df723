import type { Content } from "../../../model/change.ts";

export const RULE = "row-security-off";

/** The project's files at one moment. */
export interface Version {
  paths: string[];
  read(path: string): Content;
  /** More files may exist or still come, so a statement that is missing is no fault. */
  isPartial: boolean;
}
