import type { ChangedFunction } from "../../model/app-run.ts";
import type { Script } from "../../syntax/script.ts";

export interface Position {
  line: number;
  column: number;
}

export interface DeclaredFunction extends Omit<ChangedFunction, "ran"> {
  /** Where its first statement begins, and where its body ends. */
  entry: Position;
  end: Position;
  /** In Python, the line of its first decorator, or its own. */
  firstLine?: number;
  /** Its name and its own code without layout, which stay the same when it only moves. */
  form: string;
}

/** `text` is the whole file's, which in markup is more than the script. */
export type FunctionReader = (
  file: string,
  script: Script,
  text: string,
) => Promise<DeclaredFunction[]>;
