import { regex } from "../model/regex.ts";
import { afterOptions, programName } from "./words.ts";

export interface Unwrapped {
  /** The words that choose the runner's environment, and so must stay before it. */
  launcher: string[];
  words: string[];
  env: Record<string, string>;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const PYTHON_MANAGER = /^(?:uv|poetry|pdm|pipenv)$/;
const MANAGER_VALUED =
  /^(?:-[pw]|--(?:with(?:-\w+)?|python|extra|(?:only-|no-)?group|package|project|env-file))$/;
const COVERAGE_VALUED = regex`
  ^(?:-[rxnoie]|--(?:reporter|exclude|include|lines|branches|functions|statements|require
  |extension|config|src|source|rcfile|omit|reports?-dir|temp-dir\w*))$
`;

/** Where the command that a Python project's manager runs begins, or 0. */
export function launcherLength(words: string[]): number {
  if (!PYTHON_MANAGER.test(programName(words[0])) || words[1] !== "run") return 0;
  return words.length - afterOptions(words.slice(2), MANAGER_VALUED).length;
}

/** The command inside a program that only finds it, or measures its coverage. */
function inside(words: string[]): string[] | undefined {
  const [first, second] = [programName(words[0]), words[1]];
  if (/^(?:env|cross-env|exec|time|npx|bunx)$/.test(first))
    return afterOptions(words.slice(1), /^(?:-[pu]|--package)$/);
  if (/^(?:npm|pnpm|yarn|bun)$/.test(first) && /^(?:exec|x)$/.test(second ?? ""))
    return afterOptions(words.slice(2), /^--package$/);
  if (/^(?:c8|nyc)$/.test(first)) return afterOptions(words.slice(1), COVERAGE_VALUED);
  const coverage = words.findIndex((word) => programName(word) === "coverage");
  if (coverage < 0 || words[coverage + 1] !== "run" || !words.includes("-m", coverage))
    return undefined;
  const python = words[0]?.replace(/coverage$/, "python3") ?? "";
  return [python, ...words.slice(words.indexOf("-m", coverage))];
}

export function unwrapped(given: string[], env: Record<string, string>): Unwrapped {
  const found: Unwrapped = { launcher: [], words: given, env: { ...env } };
  for (;;) {
    const { words } = found;
    const [, name, value = ""] = ASSIGNMENT.exec(words[0] ?? "") ?? [];
    const kept =
      programName(words[0]) === "dotenv" ? words.indexOf("--") + 1 : launcherLength(words);
    const inner = name ? words.slice(1) : inside(words);
    if (name) found.env[name] = value;
    if (kept > 0) {
      const isModule = words[kept - 1] === "-m";
      found.launcher.push(...words.slice(0, isModule ? kept - 1 : kept));
      found.words = [...(isModule ? ["python", "-m"] : []), ...words.slice(kept)];
    } else if (inner) found.words = inner;
    else return found;
  }
}
