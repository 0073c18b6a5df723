import { cached } from "../../model/maps.ts";
import type { Script, ScriptFiles } from "../../runners/script.ts";
import { engineFor } from "../../syntax/engine.ts";
import { Node } from "../../syntax/node.ts";
import type { RawTree } from "../../syntax/scanner.ts";
import { type Checking, isChore, kindsOf } from "./loosened-commands.ts";
import { endsOf, type Step } from "./shell.ts";

export interface Reading extends Checking {
  /** Every script that was entered, callers first. */
  scripts: (Script & { isBroken: boolean })[];
}

export type ReadChecking = (scripts: Script[], files: ScriptFiles) => Reading;

const keyOf = ({ cwd, text }: Step): string => `${cwd}\0${text}`;

function readingOf(roots: Script[], files: ScriptFiles, parse: (text: string) => Node): Reading {
  const reading: Reading = { steps: [], certain: [], canFail: false, scripts: [] };
  for (const root of roots) {
    const steps = new Map<string, Step>();
    const entered = new Map<string, Script>();
    const ends = endsOf(root, {
      files,
      parse,
      fails: (step) => !steps.set(keyOf(step), step),
      enters: (script) => entered.set(`${script.file}\0${script.text}`, script),
    });
    const failing = endsOf(root, { files, parse, fails: () => true, enters: () => {} });
    reading.canFail ||= [...ends, ...failing].some(({ status }) => status !== 0);
    const passesWith = (fails: (step: Step) => boolean) =>
      endsOf(root, { files, parse, fails, enters: () => {} }).filter(({ status }) => status === 0);
    for (const [key, step] of steps) {
      const isHeeded =
        !isChore(step) && !passesWith((one) => keyOf(one) === key).some((end) => end.hasFailure);
      reading.steps.push({ ...step, isHeeded });
    }
    for (const kind of new Set([...steps.values()].flatMap(kindsOf)))
      if (passesWith((one) => kindsOf(one).includes(kind)).length === 0) reading.certain.push(kind);
    for (const script of entered.values()) {
      const isBroken = parse(script.text).findAll({ kind: "ERROR" }).length > 0;
      reading.scripts.push({ ...script, isBroken });
    }
  }
  return reading;
}

/** Lends a reader that tells what scripts run, and whose failures they heed. */
export async function withShell<T>(use: (read: ReadChecking) => T): Promise<T> {
  const engine = await engineFor("bash");
  const trees = new Map<string, { tree: RawTree; root: Node }>();
  const parse = (text: string): Node =>
    cached(trees, text, () => {
      const source = `${text.replaceAll("\r", "")}\n`;
      const tree = engine.parse(source);
      return { tree, root: Node.rootOf(tree.root, "bash", source) };
    }).root;
  try {
    return use((scripts, files) => readingOf(scripts, files, parse));
  } finally {
    for (const { tree } of trees.values()) tree.close();
  }
}
