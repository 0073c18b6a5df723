import type { DeclaredFunction } from "../../../languages/contract/functions.ts";
import { isTestFile, languageFor, languageOf } from "../../../languages/index.ts";
import { holdsCode, scriptOf } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";

export type Candidate = Omit<DeclaredFunction, "form">;

const NOT_APP_CODE = /(?:^|\/)(?:\.[^/]*|[^/]*\.config\.\w+|scripts\/.*|\.claude\/.*)$/;

const isAppCode = (path: string): boolean =>
  !NOT_APP_CODE.test(path) && !languageOf(path)?.files.tooling?.test(path);

async function functionsOf(file: string, text: string): Promise<DeclaredFunction[]> {
  const script = await scriptOf(file, text);
  if (!script) return [];
  const read = await languageFor(script.syntax).functions?.();
  return read ? read(file, script, text) : [];
}

/** The functions whose own code the change wrote. One that only moved is not among them. */
export async function changedFunctions(
  change: Change,
  isInput: (path: string) => boolean,
): Promise<Candidate[]> {
  const files = change.paths.filter(
    (path) => isInput(path) && holdsCode(path) && !isTestFile(path) && isAppCode(path),
  );
  const oldForms = new Set<string>();
  for (const tree of change.references.map((reference) => reference(files))) {
    for (const [file, content] of tree)
      for (const { form } of await functionsOf(file, textOf(content) ?? "")) oldForms.add(form);
  }
  const changed: Candidate[] = [];
  for (const file of change.references.length > 0 ? files : []) {
    for (const { form, ...candidate } of await functionsOf(file, textOf(change.read(file)) ?? ""))
      if (!oldForms.has(form)) changed.push(candidate);
  }
  return changed;
}
