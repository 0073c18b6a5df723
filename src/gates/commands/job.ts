import { join, resolve } from "node:path";
import { type Contents, digestOf } from "../../change/contents.ts";
import type { Command } from "../../config/schema.ts";
import { digest } from "../../system/digest.ts";
import type { RunContext } from "../run-context.ts";
import type { RunHistory } from "../run-history.ts";
import type { Ran, Script } from "../run-script.ts";

/** A command that is due. */
export interface Job {
  name: string;
  command: Command;
  isInput(path: string): boolean;
  /** What `{files}` stands for, from the command's folder. */
  files: string[];
  history: RunHistory;
  /** An earlier turn paused on its failure, which therefore has no excuse. */
  wasPaused: boolean;
  /** Since when it has waited for another run, whose failure on the same files is its own too. */
  waitedSince?: number | undefined;
}

export interface Outcome {
  /** Unset where a command that it runs after did not pass. */
  ran: Ran | undefined;
  wasFlaky?: boolean;
  /** Only the tests nearest to the change ran. */
  isPartial?: boolean;
  /** Unset where the result was known without a run. */
  seconds?: number;
}

const FILES = /(["']?)\{files\}\1/g;

export const inputsOf = (job: Pick<Job, "isInput" | "files">, contents: Contents): string =>
  digest(digestOf(contents, job.isInput) + job.files.join("\0"));

/** `root` is the repository's, or a copy's. */
export function scriptOf(
  { name, command, files }: Pick<Job, "name" | "command" | "files">,
  root: string,
  { repo, store, deadline, signal }: RunContext,
): Script {
  const logName = name.replace(/[^\w.-]/g, "_") + (root === repo.root ? "" : "-copy");
  return {
    script: command.run.replace(FILES, '"$$@"'),
    args: files,
    cwd: resolve(root, command.cwd),
    env: command.env,
    logPath: join(store.folder, "logs", `${logName}.log`),
    seconds: command.timeout,
    deadline,
    signal,
  };
}
