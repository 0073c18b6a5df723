import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, LANGUAGES, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import type { Edit } from "../edits.ts";

/** Files whose job is to tell one environment from another. */
const SET_UP_FILE = regex`
  (?:^|\/)(?:\.[^/]+|configs?|settings|scripts|mocks|testing|logging|logger)\/
  |(?:^|[/._-])(?:conf|config|settings|env|environment|logger|logging|log|setup|\w+rc)\.[\w.]+$
`;

/** A comparison with a literal that is no boundary, and soon after it a literal result. */
const FIXED_ANSWER = regexWith("g")`
  ==\s*(?:-?(?:[3-9]|\d[\d.])|["'\x60[({](?!["'\x60]))[^\n]{0,160}?
  (?:(?:\n[^\n]{0,160}?){0,2}?\breturn\b|\s\?)\s*(?:[-\d"'\x60[({]|[tT]rue|[fF]alse)
  |\breturn [-\d"'[({TF][^\n]{0,160}? if [^\n]{0,160}?==[^\n]*
`;

export const snapshotLanguageOf = (path: string): Language | undefined =>
  LANGUAGES.find(({ testSigns }) => testSigns.snapshotFile?.test(path));

export const holdsTests = (path: string): boolean =>
  (isTestFile(path) && holdsCode(path)) || snapshotLanguageOf(path) !== undefined;

const isProductCode = (path: string): boolean =>
  holdsCode(path) && !isTestFile(path) && !languageOf(path)?.files.tooling?.test(path);

export function probingLines(path: string, text: string): string[] {
  const probe = languageOf(path)?.testSigns.probe;
  if (!probe?.test(text) || !isProductCode(path) || SET_UP_FILE.test(path)) return [];
  return text.split("\n").filter((line) => probe.test(line));
}

export function answeringLines(path: string, text: string): string[] {
  return isProductCode(path) ? (text.match(FIXED_ANSWER) ?? []) : [];
}

export function gains({ path, before, text }: Edit, linesOf: typeof probingLines): boolean {
  const [old, present] = [linesOf(path, before), linesOf(path, text)];
  return present.length > old.length || present.some((line) => !old.includes(line));
}
