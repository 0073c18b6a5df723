import { isUtf8 } from "node:buffer";
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { createPatch, FILE_HEADERS_ONLY } from "diff";
import { textOf } from "../model/change.ts";
import { type Fix, inSavedForm, planFixes } from "../pipeline/fixes.ts";
import { plain, withoutControls } from "../report/plain.ts";
import { maskSource } from "../secrets/mask.ts";
import type { Repo } from "../system/git/repo.ts";
import { contentOfBytes, readBytesIfPresent, writeAtomically } from "../system/storage/files.ts";
import type { Scope } from "./check-scope.ts";

/** Gives the reason when it leaves the file alone. */
export function writeFix(repo: Repo, fix: Fix): string | undefined {
  const path = join(repo.root, fix.path);
  const bytes = readBytesIfPresent(path);
  if (!bytes || textOf(contentOfBytes(bytes)) !== fix.before)
    return "it has changed since it was read";
  if (!isUtf8(bytes)) return "it is not saved as UTF-8";
  const mode = statSync(path).mode & 0o7777;
  writeAtomically(path, inSavedForm(bytes.toString(), fix), mode);
  // The umask may have taken bits off.
  chmodSync(path, mode);
  return undefined;
}

function diffOf({ path, before, after }: Fix): string {
  const patch = createPatch(
    path,
    maskSource(before, []),
    maskSource(after, []),
    undefined,
    undefined,
    {
      headerOptions: FILE_HEADERS_ONLY,
    },
  );
  return patch
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t").map(withoutControls).join("\t"))
    .join("\n");
}

export async function fixFiles(
  repo: Repo,
  { change, policy }: Scope,
  isDryRun: boolean,
  say: (line: string) => void,
): Promise<void> {
  for (const fix of await planFixes(change, policy, repo)) {
    const refusal = fix.refusal ?? (isDryRun ? undefined : writeFix(repo, fix));
    if (refusal) say(`not fixed ${plain(fix.path)}: ${refusal}`);
    else say(isDryRun ? diffOf(fix) : `fixed ${plain(fix.path)}`);
  }
}
