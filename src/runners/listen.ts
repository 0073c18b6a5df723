import { join, posix } from "node:path";
import type { Tree } from "../graph/tree.ts";
import { readBytesIfPresent } from "../system/storage/files.ts";
import { removeScratch, scratchFolder } from "../system/storage/scratch.ts";
import { readLines } from "./json-lines.ts";
import { fromRoot } from "./run.ts";
import { RUNNERS } from "./runners.ts";
import type { Report, Run, Suite } from "./suite.ts";
import { valuesOf } from "./words.ts";

const CONFIG = /^(?:package\.json|(?:vite|vitest|jest)\.(?:config|workspace)\.\w+)$/;

export interface Listener {
  /** Variables to add to the command's. */
  env: Record<string, string>;
  /** Once the command has ended. Undefined if its runner was not heard, or more than one was. */
  finish(): Report | undefined;
}

function configsOf(suite: Suite, tree: Tree): string {
  const named = valuesOf(suite.flags, /^(?:-c|--config)$/).map((one) => posix.join(suite.cwd, one));
  const usual = tree
    .paths()
    .filter((path) => CONFIG.test(posix.basename(path)) && posix.dirname(path) === suite.cwd);
  return [...named, ...usual].map((path) => tree.text(path) ?? "").join("\n");
}

function heard(run: Run): Report | undefined {
  try {
    const text = readBytesIfPresent(run.reportPath)?.toString();
    const report = text?.match(/^\{"ended"/gm)?.length === 1 ? readLines(text) : undefined;
    return report && fromRoot(report, run);
  } catch {
    // A run that was ended may leave half a line. The suite is then asked by a run of its own.
    return undefined;
  }
}

/** Gets a suite's report from the user's own command. `given` are that command's variables. */
export function listenTo(suite: Suite, tree: Tree, given: Suite["env"]): Listener | undefined {
  const scratch = scratchFolder("listen");
  const run: Run = {
    suite,
    root: tree.root,
    cwd: join(tree.root, suite.cwd),
    files: undefined,
    bail: false,
    scratch,
    reportPath: join(scratch, "report"),
  };
  const env = RUNNERS[suite.runner].listen?.(run, configsOf(suite, tree));
  // A line that sets one of these variables itself would undo a part of the arrangement.
  if (!env || Object.keys(env).some((name) => suite.env[name] !== given[name])) {
    removeScratch(scratch);
    return undefined;
  }
  const finish = (): Report | undefined => {
    const report = heard(run);
    removeScratch(scratch);
    return report;
  };
  return { env, finish };
}
