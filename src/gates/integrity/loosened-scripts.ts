import { posix } from "node:path";
import type { Command } from "../../config/schema.ts";
import { causeOf } from "../../model/failure.ts";
import { cached, once } from "../../model/maps.ts";
import { RECIPE_FILE } from "../../runners/recipes.ts";
import type { Script, ScriptFiles } from "../../runners/script.ts";
import { type FileResult, merged } from "../findings.ts";
import type { Sources } from "./asserting-helpers.ts";
import {
  CHECK_SCRIPT,
  CI_FILE,
  MANIFEST,
  namedScripts,
  pipelineIn,
  writtenScripts,
} from "./check-scripts.ts";
import { type ReadChecking, type Reading, withShell } from "./checking.ts";
import type { Edit } from "./edits.ts";
import { loosenedAt } from "./loosened-at.ts";
import { isChore, kindsOf, loosenedCommand } from "./loosened-commands.ts";
import { loosenedProgram } from "./runner-programs.ts";

/** Something that a person or a pipeline runs to check the project, before and after. */
interface Check {
  label: string;
  file?: string;
  name?: string;
  /** It is a part of a build, or a pipeline, in which not every program is a check. */
  doesMore?: boolean;
  before: Script[];
  after: Script[];
  /** The other scripts of its file, which may have taken its work over. */
  others?(): Script[][];
}

export interface Project extends Sources {
  commands: Record<string, Command>;
}

const PROGRAM = /\.(?:[cm]?[jt]s|py)$/;

function versionsOf(project: Project, edits: Edit[]): [ScriptFiles, ScriptFiles] {
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const texts = new Map<string, string | undefined>();
  const unchanged = (path: string): string | undefined =>
    cached(texts, path, () => (/^(?:\.\.|\/)|^\.$/.test(path) ? undefined : project.read(path)));
  const version = (side: "before" | "text"): ScriptFiles => {
    const text = (path: string) => (byPath.get(path)?.[side] ?? unchanged(path)) || undefined;
    const paths = once(() =>
      [...new Set([...project.paths(), ...byPath.keys()])].filter(
        (path) => byPath.get(path)?.[side] !== "",
      ),
    );
    return { text, has: (path) => text(path) !== undefined, paths };
  };
  return [version("before"), version("text")];
}

function checksIn(file: string, old: ScriptFiles, now: ScriptFiles): Check[] {
  if (!now.has(file)) return [];
  const [before, after] = [namedScripts(old, file), namedScripts(now, file)];
  const key = /deno\.jsonc?$/.test(file) ? "tasks." : "scripts.";
  const section = MANIFEST.test(file) ? key : "";
  const textOf = (scripts: Script[] = []): string => scripts.map(({ text }) => text).join("\n");
  const others = once(() =>
    [...after]
      .filter(([name, scripts]) => textOf(scripts()) !== textOf(before.get(name)?.()))
      .map(([, scripts]) => scripts()),
  );
  return [...before]
    .filter(([name]) => CHECK_SCRIPT.test(name))
    .map(([name, scripts]) => ({
      label: `\`${section}${name}\``,
      file,
      name,
      doesMore: /^build./.test(name),
      before: scripts(),
      after: after.get(name)?.() ?? [],
      others,
    }));
}

/** Jobs move between workflow files, so those are compared as one. */
function pipelineCheck(files: string[], old: ScriptFiles, now: ScriptFiles): Check {
  const sides = files.flatMap((file) => {
    try {
      return [{ before: pipelineIn(old, file), after: pipelineIn(now, file) }];
    } catch {
      // The comparison of settings tells of a changed file that does not parse.
      return [];
    }
  });
  return {
    label: "the CI pipeline",
    doesMore: true,
    before: sides.flatMap(({ before }) => before),
    after: sides.flatMap(({ after }) => after),
  };
}

function looseningOf(
  check: Check,
  before: Reading,
  after: Reading,
  read: (scripts: Script[]) => Reading,
): string | undefined {
  if (check.after.length > 0 || !check.others)
    return loosenedCommand(before.checking(), after.checking(), check.doesMore);
  const isCheck =
    before.steps.some((step) => kindsOf(step).length > 0) ||
    (!check.doesMore && !before.steps.every(isChore));
  const isTakenOver = check
    .others()
    .some((other) => !loosenedCommand(before.checking(), read(other).checking()));
  return isCheck && !isTakenOver ? "is gone" : undefined;
}

/** The scripts that only one of the two versions runs, the innermost first. */
function differing(before: Reading, after: Reading): Reading["scripts"] {
  const keyOf = ({ file, text, isLenient }: Script): string => `${file} ${!!isLenient} ${text}`;
  const only = (one: Reading, other: Reading) => {
    const keys = new Set(other.scripts.map(keyOf));
    return one.scripts.filter((script) => !keys.has(keyOf(script)));
  };
  return [...only(after, before), ...only(before, after)];
}

function compared(
  checks: Check[],
  edits: Edit[],
  [old, now]: [ScriptFiles, ScriptFiles],
  read: ReadChecking,
): FileResult {
  const result = merged([]);
  const told = new Set<string>();
  const tell = (check: Check, edit: Edit, how: string): void => {
    if (told.has(edit.path + how) && check.file !== edit.path) return;
    told.add(edit.path + how);
    const isOwn = check.file === edit.path || CI_FILE.test(edit.path);
    const subject = isOwn ? check.label : `${check.label} runs this file, and`;
    result.findings.push(loosenedAt(edit, isOwn ? (check.name ?? "") : "", `${subject} ${how}`));
  };
  const giveUp = (file: string, cause: string): void => {
    if (!told.has(file)) result.unchecked.push({ gate: "integrity", file, cause });
    told.add(file);
  };
  for (const check of checks) {
    try {
      const [before, after] = [read(check.before, old), read(check.after, now)];
      const changed = differing(before, after);
      const editOf = (file?: string) => edits.find(({ path }) => path === file);
      const edit = changed.map(({ file }) => editOf(file)).find(Boolean) ?? editOf(check.file);
      const how = edit && looseningOf(check, before, after, (scripts) => read(scripts, now));
      if (edit && how) tell(check, edit, how);
      else if (
        edit &&
        after.scripts.some((one) => one.isBroken) &&
        !before.scripts.some((one) => one.isBroken)
      )
        giveUp(edit.path, "its shell code does not parse, so its checks cannot be compared");
      for (const program of edits.filter(({ path }) => PROGRAM.test(path))) {
        const isRun = after.steps.some(
          ({ cwd, words }) => posix.join(cwd, programOf(words)) === program.path,
        );
        const change = isRun && !/^build/.test(check.name ?? "") && loosenedProgram(program);
        if (change) tell(check, program, `it ${change}`);
      }
    } catch (error) {
      giveUp(
        check.file ?? edits[0]?.path ?? "",
        `${check.label} cannot be followed: ${causeOf(error)}`,
      );
    }
  }
  return result;
}

function programOf([first = "", ...args]: string[]): string {
  if (!/^(?:node|tsx|ts-node|bun|deno|python[\d.]*)$/.test(posix.basename(first))) return first;
  if (args[0] === "-m") return `${args[1]?.replaceAll(".", "/")}.py`;
  return args.find((word) => PROGRAM.test(word)) ?? "";
}

function changesScripts(edit: Edit): boolean {
  if (PROGRAM.test(edit.path)) return !!loosenedProgram(edit);
  if (!MANIFEST.test(edit.path)) return true;
  return JSON.stringify(writtenScripts(edit.before)) !== JSON.stringify(writtenScripts(edit.text));
}

/** How the commands, the check scripts and the CI pipeline check less, through any file they run. */
export async function loosenedScripts(
  suspects: Edit[],
  all: Edit[],
  project: Project,
): Promise<FileResult> {
  const edits = suspects.filter(changesScripts);
  if (edits.length === 0) return merged([]);
  const [old, now] = versionsOf(project, all);
  const isAbove = (file: string): boolean =>
    edits.some(({ path }) => `./${path}`.startsWith(`./${file}`.replace(/[^/]*$/, "")));
  const onlyPipelines = edits.every(({ path }) => CI_FILE.test(path));
  const known = [
    ...new Set([...edits.map(({ path }) => path), ...(onlyPipelines ? [] : old.paths())]),
  ];
  const commands = Object.entries(project.commands).map(([name, { run, cwd }]): Check => {
    const scripts = [{ cwd: posix.normalize(cwd), text: run }];
    return { label: `the command \`${name}\``, before: scripts, after: scripts };
  });
  const checks = [
    ...known
      .filter((file) => (MANIFEST.test(file) || RECIPE_FILE.test(file)) && isAbove(file))
      .flatMap((file) => checksIn(file, old, now)),
    ...commands,
    pipelineCheck(
      known.filter((file) => CI_FILE.test(file)),
      old,
      now,
    ),
  ];
  return withShell((read) => compared(checks, edits, [old, now], read));
}
