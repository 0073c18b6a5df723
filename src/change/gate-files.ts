import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_FILES } from "../clients/index.ts";
import { type GateFileEdit, textOf } from "../model/change.ts";
import { CONFIG, LAUNCHER } from "../model/layout.ts";
import { blobsAt } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { contentOfBytes, readBytesIfPresent } from "../system/storage/files.ts";
import { commitReference } from "./baseline.ts";

/** The files that decide whether and how the gate runs. */
export const GATE_FILES = [CONFIG, ...SETTINGS_FILES, LAUNCHER];

/**
 * The text of notyet's own files by path. They are read apart from the change because many
 * repositories ignore `.claude`.
 */
export type GateFiles = Record<string, string>;

export const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

function yamlFilesUnder(repo: Repo, folder: string): string[] {
  const absolute = join(repo.root, folder);
  if (!existsSync(absolute) || !statSync(absolute).isDirectory()) return [];
  const names = readdirSync(absolute, { recursive: true, encoding: "utf8" });
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`).filter(isYaml);
}

function collect(paths: string[], read: (path: string) => string | undefined): GateFiles {
  const files: GateFiles = {};
  for (const path of paths.toSorted()) {
    const text = read(path);
    if (text !== undefined) files[path] = text;
  }
  return files;
}

export function workingGateFiles(repo: Repo, ruleDirs: string[]): GateFiles {
  return collect(
    [...GATE_FILES, ...ruleDirs.flatMap((folder) => yamlFilesUnder(repo, folder))],
    (path) => {
      const bytes = readBytesIfPresent(join(repo.root, path));
      // Keeping a binary one lets its parser say what is wrong, where leaving it out would read as
      // "no such file".
      return bytes && (textOf(contentOfBytes(bytes)) ?? bytes.toString());
    },
  );
}

export function committedGateFiles(
  repo: Repo,
  commit: string | null,
  ruleDirs: string[],
): GateFiles {
  if (!commit) return {};
  const paths = [...GATE_FILES, ...[...blobsAt(repo, commit, ruleDirs).keys()].filter(isYaml)];
  const contents = commitReference(repo, commit)(paths);
  return collect(paths, (path) => textOf(contents.get(path)));
}

export function editsBetween(before: GateFiles, after: GateFiles): GateFileEdit[] {
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .map((path) => ({ path, before: before[path], after: after[path] }));
}
