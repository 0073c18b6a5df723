import type { Tree } from "../graph/tree.ts";

/** Shell text that a command leads to. */
export interface Script {
  cwd: string;
  text: string;
  /** The file in which it is written. */
  file?: string | undefined;
  args?: string[];
  /** The options of the shell that runs it. */
  options?: string;
  /** Its caller goes on when it fails. */
  isLenient?: boolean;
  /** No script has the name, so it is taken for a program. */
  isGuess?: boolean;
}

export type ScriptFiles = Pick<Tree, "text" | "has" | "paths">;
