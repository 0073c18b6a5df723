import { cached } from "../../model/maps.ts";
import type { Script, ScriptFiles } from "../../runners/script.ts";
import { engineFor } from "../../syntax/engine.ts";
import { Node } from "../../syntax/node.ts";
import type { RawTree } from "../../syntax/scanner.ts";
import { type Checking, isChore, kindsOf } from "./loosened-commands.ts";
import { endsOf } from "./shell.ts";
import type { Path, Step, Trial } from "./shell-paths.ts";

export interface Reading {
  /** Every script that was entered, callers first. */
  scripts: (Script & { isBroken: boolean })[];
  steps: Step[];
  /** It follows the scripts once more for each of their steps, and so is left until it is needed. */
  checking(): Checking;
}

export type ReadChecking = (scripts: Script[], files: ScriptFiles) => Reading;

type Setting = Pick<Trial, "files" | "parse">;

/** What one script runs when all goes well. */
interface Survey {
  root: Script;
  steps: Step[];
  entered: Script[];
  canFail: boolean;
}

const keyOf = ({ cwd, text }: Step): string => `${cwd}\0${text}`;

function surveyOf(root: Script, setting: Setting): Survey {
  const steps = new Map<string, Step>();
  const entered = new Map<string, Script>();
  const ends = endsOf(root, {
    ...setting,
    fails: (step) => !steps.set(keyOf(step), step),
    enters: (script) => entered.set(`${script.file}\0${script.text}`, script),
  });
  const canFail = ends.some(({ status }) => status !== 0);
  return { root, steps: [...steps.values()], entered: [...entered.values()], canFail };
}

/** Lets each step fail in turn, to see whether the script then does. */
function checkingOf({ root, steps, canFail }: Survey, setting: Setting): Checking {
  const endsWith = (fails: Trial["fails"]): Path[] =>
    endsOf(root, { ...setting, fails, enters: () => {} });
  const passesWith = (fails: Trial["fails"]): Path[] =>
    endsWith(fails).filter(({ status }) => status === 0);
  const isHeeded = (step: Step): boolean =>
    !isChore(step) &&
    !passesWith((one) => keyOf(one) === keyOf(step)).some((end) => end.hasFailure);
  return {
    steps: steps.map((step) => ({ ...step, isHeeded: isHeeded(step) })),
    certain: [...new Set(steps.flatMap(kindsOf))].filter(
      (kind) => passesWith((one) => kindsOf(one).includes(kind)).length === 0,
    ),
    canFail: canFail || endsWith(() => true).some(({ status }) => status !== 0),
  };
}

function readingOf(roots: Script[], setting: Setting, known: Map<string, Checking>): Reading {
  const surveys = roots.map((root) => surveyOf(root, setting));
  const isBroken = ({ text }: Script): boolean =>
    setting.parse(text).findAll({ kind: "ERROR" }).length > 0;
  const checking = (): Checking => {
    // Most scripts of a pipeline are the same in both versions.
    const all = surveys.map((survey) =>
      cached(known, JSON.stringify(survey), () => checkingOf(survey, setting)),
    );
    return {
      steps: all.flatMap(({ steps }) => steps),
      certain: all.flatMap(({ certain }) => certain),
      canFail: all.some(({ canFail }) => canFail),
    };
  };
  return {
    scripts: surveys
      .flatMap(({ entered }) => entered)
      .map((script) => ({ ...script, isBroken: isBroken(script) })),
    steps: surveys.flatMap(({ steps }) => steps),
    checking,
  };
}

/** Lends a reader that tells what scripts run, and whose failures they heed. */
export async function withShell<T>(use: (read: ReadChecking) => T): Promise<T> {
  const engine = await engineFor("bash");
  const trees = new Map<string, { tree: RawTree; root: Node }>();
  const known = new Map<string, Checking>();
  const parse = (text: string): Node =>
    cached(trees, text, () => {
      const source = `${text.replaceAll("\r", "")}\n`;
      const tree = engine.parse(source);
      return { tree, root: Node.rootOf(tree.root, "bash", source) };
    }).root;
  try {
    return use((scripts, files) => readingOf(scripts, { files, parse }, known));
  } finally {
    for (const { tree } of trees.values()) tree.close();
  }
}
