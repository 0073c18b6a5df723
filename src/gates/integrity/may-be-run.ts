import { posix } from "node:path";
import { type Change, textOf } from "../../model/change.ts";
import { regex } from "../../model/regex.ts";
import type { GateContext } from "../gate.ts";

const HOLDS_SCRIPTS = regex`
  (?:^|\/)(?:package\.json|deno\.jsonc?|GNUmakefile|[Mm]akefile|\.?[Jj]ustfile|\.gitlab-ci\.yml
  |\.github\/workflows\/[^/]+\.ya?ml)$|\.(?:sh|bash|zsh|mk)$
`;
const PROGRAM = /\.(?:[cm]?[jt]s|py)$/;
const TOOLING =
  /(?:^|\/)(?:scripts?|bin|tools|ci)\/[^/]+$|(?:^|\/)(?:run[_-]?tests?|check|verify|lint)[\w-]*\.\w+$/;

const STARTS_PROGRAM = /^(?!\s*"(?:start|dev|serve)).*\b(?:node|tsx|bun|python3?) .*/gm;
const starts = new WeakMap<Change, string>();

/** The lines of the root's scripts that start a program, other than the app. */
function startedIn(change: Change): string {
  if (!starts.has(change)) {
    const texts = ["package.json", "Makefile"].map((file) => textOf(change.read(file)) ?? "");
    starts.set(change, texts.join("\n").match(STARTS_PROGRAM)?.join("\n") ?? "");
  }
  return starts.get(change) ?? "";
}

/** Whether a check may run this file. It is asked at every stop, so it starts no process. */
export function mayBeRun(path: string, { change, policy }: GateContext): boolean {
  if (path.startsWith(".claude/hooks/")) return false;
  if (HOLDS_SCRIPTS.test(path)) return true;
  const name = posix.basename(path);
  const isNamed = Object.values(policy.config.commands).some(({ run }) => run.includes(name));
  if (PROGRAM.test(name)) return isNamed || TOOLING.test(path) || startedIn(change).includes(name);
  if (name.includes(".")) return isNamed && !/\.(?:json|ya?ml|toml|[jt]sx|go|java)$/.test(name);
  return isNamed || TOOLING.test(path) || !!textOf(change.read(path))?.startsWith("#!");
}
