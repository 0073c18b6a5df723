import { readEntry } from "../change/work-tree.ts";
import { globMatcher } from "../config/globs.ts";
import type { Language } from "../languages/contract/language.ts";
import { LANGUAGES, languageOf } from "../languages/index.ts";
import { notAnalysedIn } from "../languages/unread.ts";
import { belongsToProject, CONFIG } from "../model/layout.ts";
import { describeNotAnalysed } from "../report/plain.ts";
import type { Family } from "../syntax/script.ts";
import { allFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { configIn } from "./missing-commands.ts";
import { bytesAt } from "./plan.ts";

const NAMES: Record<Family, string> = {
  js: "JavaScript and TypeScript",
  py: "Python",
  go: "Go",
  java: "Java",
};

function readersOf({ family, mutator, outline, functions }: Language): string {
  const parts = {
    mutation: mutator,
    "the runtime gate's search for routes": outline,
    "its coverage": functions,
  };
  const lacking = Object.entries(parts).flatMap(([name, part]) => (part ? [] : name));
  const exceptions = lacking.length > 0 ? `; not by ${lacking.join(", nor ")}` : "";
  return `${NAMES[family]}: read by security, architecture, integrity and review${exceptions}.`;
}

/** A sentence for each of the project's languages, on the gates that read it. */
export function languagesRead(repo: Repo): string[] {
  const ignores = globMatcher(configIn(bytesAt(repo, CONFIG))?.ignore ?? []);
  const paths = allFiles(repo).filter(
    (path) => belongsToProject(path) && !path.startsWith(".claude/") && !ignores(path),
  );
  const present = new Set(paths.map(languageOf));
  const unread = notAnalysedIn([{ paths, read: (path) => readEntry(repo, path).content() }]);
  return [
    ...LANGUAGES.filter((language) => present.has(language)).map(readersOf),
    ...describeNotAnalysed(unread, "are checked. Commands and apps run in any language"),
  ];
}
