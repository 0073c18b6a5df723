import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse } from "shell-quote";

/** The text of one of the project's files. */
export type Read = (path: string) => string | undefined;

/** A program with its arguments, in a spelling by which two runs of the same work are equal. */
export type Step = string;

const DEEPEST_SCRIPT = 8;
/** What a shell computes, and what changes the meaning of the steps after it. */
const NOT_PLAIN = /[$`\n]|(?:^|&&)\s*(?:cd|export|set|unset|exit|exec|source|\.)\s/;
const LAUNCHER = /^(?:npx(?: --no)?(?: --)?|npm exec --|pnpm exec|bunx|bun run|yarn) (?!-)/;
const SCRIPT_CALL =
  /^(?:(npm|pnpm|yarn|bun) run|(pnpm|yarn)|(npm)(?= test\b)) ([\w:.-]+)(?: --(?= ))?( .*)?$/;
const SCRIPT_LIST = /^(?:run-[sp]|npm-run-all)((?: \w[\w:.-]*)+)$/;
/** These change what tsc prints or writes, and not which errors it finds. */
const TSC_ASIDES =
  / (?:--pretty|--noEmit|(?:-p|--project) (?:\.|(?:\.\/)?tsconfig\.json))(?= -|$)/g;

/** The parts of a line that fails whenever one of them does. Undefined for any other line. */
function chainOf(line: string): string[] | undefined {
  if (NOT_PLAIN.test(line.trim())) return undefined;
  const parts: string[][] = [[]];
  for (const token of parse(line)) {
    if (typeof token === "string")
      parts.at(-1)?.push(/[\s*?]/.test(token) ? JSON.stringify(token) : token);
    else if ("pattern" in token) parts.at(-1)?.push(token.pattern);
    else if ("op" in token && token.op === "&&") parts.push([]);
    else return undefined;
  }
  return parts.map((words) => words.join(" "));
}

function spelt(part: string): Step {
  const bare = part.replace(LAUNCHER, "");
  return /^(?:vue-)?tsc\b/.test(bare) ? bare.replace(TSC_ASIDES, "") : bare;
}

/** What a line runs in a folder, through the scripts of its package, in their order. */
export function stepsOf(line: string, cwd: string, read: Read): Step[] {
  const scripts: Record<string, unknown> =
    parseJsonc(read(posix.join(cwd, "package.json")) ?? "")?.scripts ?? {};
  const isScript = (name: string): boolean => typeof scripts[name] === "string";

  const ofPart = (part: string, depth: number): Step[] => {
    const listed = SCRIPT_LIST.exec(part)?.[1]?.trim().split(" ");
    if (listed?.every(isScript)) return listed.flatMap((name) => ofPart(`npm run ${name}`, depth));
    const [, ...found] = SCRIPT_CALL.exec(part) ?? [];
    const [manager, name = "", args = ""] = found.filter(Boolean);
    if (!manager || !isScript(name) || depth > DEEPEST_SCRIPT) return [spelt(part)];
    const names = [`pre${name}`, name, `post${name}`].filter(isScript);
    // Whether the others run a script's `pre` and `post` depends on their version.
    if (names.length > 1 && manager !== "npm") return [part];
    return names.flatMap((one) => ofLine(`${scripts[one]}${one === name ? args : ""}`, depth + 1));
  };
  const ofLine = (text: string, depth: number): Step[] =>
    chainOf(text)?.flatMap((part) => ofPart(part, depth)) ?? [text];
  return ofLine(line, 0);
}

/** `tsc -b` checks the project that plain `tsc` does, and those that it refers to. */
const covers = (step: Step, other: Step): boolean =>
  step === other || step.replace(/^((?:vue-)?tsc) (?:-b|--build)$/, "$1") === other;

/** Whether a pass of `steps` is a pass of `others` too. */
export const contains = (steps: Step[], others: Step[]): boolean =>
  others.every((other) => steps.some((step) => covers(step, other)));

/** For each item that another one contains, that other one. Of equals, the first is kept. */
export function containers<T>(items: T[], isContained: (inner: T, outer: T) => boolean): Map<T, T> {
  const yieldsTo = (inner: T, outer: T): boolean =>
    inner !== outer &&
    isContained(inner, outer) &&
    (!isContained(outer, inner) || items.indexOf(outer) < items.indexOf(inner));
  const kept = items.filter((item) => !items.some((other) => yieldsTo(item, other)));
  return new Map(
    items.flatMap((item): [T, T][] => {
      const outer = kept.find((other) => yieldsTo(item, other));
      return outer ? [[item, outer]] : [];
    }),
  );
}
