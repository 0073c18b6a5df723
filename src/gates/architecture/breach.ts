import { posix } from "node:path";
import { globMatcher } from "../../config/globs.ts";
import type { Place } from "../../graph/facts.ts";
import type { Edge, Graph } from "../../graph/graph.ts";
import { LANGUAGES, moduleLanguageOf } from "../../languages/index.ts";
import { groupBy } from "../../model/maps.ts";

/** One place where the code departs from an entry of the config. */
export interface Breach {
  file: string;
  place?: Place;
  message: string;
  fix: string;
  /**
   * What identifies it wherever it moves, and what does so in its own file when its target moves.
   */
  code: string;
  shape?: string;
  /**
   * For a fault of a path: the file or folder that has it. It is the same fault elsewhere only when
   * that one was renamed.
   */
  owner?: string;
  /** Breaches of one group are one fault, seen from several files. */
  group?: string;
  /** Something is missing that a later edit may bring. */
  isLack?: boolean;
}

export interface Project {
  graph: Graph;
  /** The files that the config does not ignore. */
  paths: string[];
}

export const quoted = (items: string[]): string => items.map((item) => `\`${item}\``).join(", ");

export function nameOf({ to, import: { specifier } }: Edge): string {
  if (to.is === "file") return to.folder ?? to.path;
  return to.is === "package" && to.name.startsWith("node:") ? to.name : specifier;
}

export function breachAt(edge: Edge, message: string, fix: string, subject = nameOf(edge)): Breach {
  const isKept = edge.import.hasInlineTypes && !edge.import.isTypeOnly;
  return {
    file: edge.from,
    place: edge.import,
    message: isKept
      ? `${message}. Under this tsconfig \`{ type A }\` loads the module; \`type { A }\` would not`
      : message,
    fix,
    code: subject,
    shape: `${posix.basename(subject)} ${edge.import.names}`,
  };
}

/** An import of a package leads to each of its files, and is one fault all the same. */
export function oncePerImport(breaches: Breach[]): Breach[] {
  const same = groupBy(breaches, ({ file, place, code }) => `${file}\0${place?.start}\0${code}`);
  return [...same.values()].map(([first]) => first as Breach);
}

/** Extends a test of an edge to the other files of its package: one that passes speaks for all. */
export function forWholePackage(
  edges: Edge[],
  passes: (edge: Edge) => boolean,
): (edge: Edge) => boolean {
  const keyOf = ({ from, import: { start } }: Edge): string => `${from}\0${start}`;
  const passed = new Set(
    edges.filter((edge) => edge.to.is === "file" && edge.to.folder && passes(edge)).map(keyOf),
  );
  return (edge) => passed.has(keyOf(edge)) || passes(edge);
}

/** Gives the glob that names an import's file or package, if one does. */
export async function targetMatcher(globs: string[]): Promise<(edge: Edge) => string | undefined> {
  const readers = await Promise.all(LANGUAGES.map((language) => language.imports()));
  const spellings = (glob: string): string[] => [
    ...new Set([glob, ...readers.map((reader) => reader.asTargetGlob(glob))]),
  ];
  const exceptions = globs
    .filter((glob) => glob.startsWith("!"))
    .flatMap((glob) => spellings(glob.slice(1)).map((one) => `!${one}`));
  const matchers = globs
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => ({ glob, matches: globMatcher([...spellings(glob), ...exceptions]) }));
  return ({ to, import: { specifier, names }, from }) => {
    const { submodule, isFolder } = moduleLanguageOf(from).modules;
    const members =
      to.is === "package" && (submodule || isFolder)
        ? names.map((name) => `${to.name}/${name}`)
        : [];
    const candidates = [
      to.is === "file" ? to.path : "",
      to.is === "package" ? to.name : "",
      specifier.startsWith(".") ? "" : specifier,
      ...members,
      // A class of the project goes by its package too, however the file came by it.
      to.is === "file" ? (to.name ?? "") : "",
    ].filter(Boolean);
    return matchers.find(({ matches }) => candidates.some(matches))?.glob;
  };
}

export async function edgesFrom(
  { graph }: Project,
  files: string[],
  allowTypeImports: boolean,
): Promise<Edge[]> {
  await graph.load(files);
  return files
    .flatMap((file) => graph.edgesOf(file))
    .filter((edge) => !(allowTypeImports && edge.import.isTypeOnly));
}
