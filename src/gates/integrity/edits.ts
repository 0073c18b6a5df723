import type { Lines } from "../../model/lines.ts";

/** One changed file. A text is empty where the file does not exist. */
export interface Edit {
  path: string;
  before: string;
  text: string;
  lines: Lines;
}
