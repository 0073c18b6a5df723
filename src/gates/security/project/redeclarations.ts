import { posix } from "node:path";
import { type Head, headsOf } from "../../../flow/index.ts";
import { languageOf } from "../../../languages/index.ts";
import { cached } from "../../../model/maps.ts";
import { type Consulted, filesNear, holdsWord } from "./consulted.ts";
import type { ProjectView } from "./view.ts";

/** A file with a text that it had before the change, or when the record was written. */
export type Edit = [path: string, before: string];

/** The edited files whose changed declarations bear on a result. */
export interface Redeclared {
  /** The file's own old code uses one. */
  forItself: string[];
  /** The analysis looked one up from another file. */
  forOthers: string[];
}

const keyOf = ({ owner, text }: Head): string => `${owner} ${text}`;

/** The heads of one version that the other lacks. A type that it lacks stands for its members. */
function onlyIn(heads: Head[], others: Head[]): Head[] {
  const keys = new Set(others.map(keyOf));
  const names = new Set(others.flatMap((head) => head.names));
  return heads.filter((head) => !keys.has(keyOf(head)) && (!head.owner || names.has(head.owner)));
}

const linesOf = (text: string): string[] =>
  text.split("\n").map((line) => line.trim().replace(/\s+/g, " "));

function keptLines(before: string, after: string): string {
  const old = new Set(linesOf(before));
  return linesOf(after)
    .filter((line) => old.has(line))
    .join("\n");
}

/** The names that were asked for in a file, or in vain in its package. */
function lookedUpIn(path: string, { files, imports }: Consulted): Set<string> {
  const found = Object.hasOwn(files, path) ? (files[path]?.names ?? []) : [];
  const folder = posix.dirname(path);
  const inVain = imports.flatMap(([from, module, to]) => {
    const [owner = "", name = ""] = module.split("#");
    const isHere =
      owner === "." ? posix.dirname(from) === folder : owner.endsWith(posix.basename(folder));
    return !to && isHere ? [name.replace(/.*\./, "")] : [];
  });
  return new Set([...found.map(([name]) => name), ...inVain]);
}

/**
 * In a typed language, what a call runs is read off declarations that may stand anywhere. An edit
 * to one, such as a field's type, can lead old code elsewhere and touch no function on its way.
 */
export class Redeclarations {
  private readonly edits: Edit[];
  private readonly textOf: (path: string) => string;
  private readonly viewFor: (path: string) => Promise<ProjectView>;
  private readonly heads = new Map<Edit, Promise<Head[]>>();
  private readonly oldCode = new Map<Edit, string>();

  constructor(edits: Edit[], textOf: Redeclarations["textOf"], viewFor: Redeclarations["viewFor"]) {
    this.edits = edits.filter(([path]) => languageOf(path)?.sinkSigns.infersTypes);
    this.textOf = textOf;
    this.viewFor = viewFor;
  }

  private async changedHeads([path, before]: Edit): Promise<Head[]> {
    const { files } = await this.viewFor(path);
    const [old = [], now = []] = [before, this.textOf(path)].map((text) => {
      const program = text ? files.programOf(path, text) : undefined;
      program?.root.allow(Infinity);
      return program && headsOf(program);
    });
    files.trim();
    // A file that comes or goes takes its package clause with it.
    const isWholeFile = old.length === 0 || now.length === 0;
    return [...onlyIn(old, now), ...onlyIn(now, old)].filter(
      ({ names }) => names.length > 0 || !isWholeFile,
    );
  }

  private oldCodeUses(edit: Edit, word: string): boolean {
    const [path, before] = edit;
    const code = cached(this.oldCode, edit, () => keptLines(before, this.textOf(path)));
    return holdsWord(code, { word, types: [] });
  }

  async bearingOn(consulted: Consulted): Promise<Redeclared> {
    const found: Redeclared = { forItself: [], forOthers: [] };
    const near = this.edits.length > 0 ? filesNear(consulted) : undefined;
    for (const edit of this.edits) {
      const [path] = edit;
      const lookedUp = lookedUpIn(path, consulted);
      if (!near?.has(path) && lookedUp.size === 0) continue;
      const heads = await cached(this.heads, edit, () => this.changedHeads(edit));
      const bearsOnAll = heads.some(({ names }) => names.length === 0);
      const offered = heads.flatMap(({ names, isImport }) => (isImport ? [] : names));
      const isUsed = ({ names }: Head): boolean =>
        names.some((name) => this.oldCodeUses(edit, name));
      if (bearsOnAll || offered.some((name) => lookedUp.has(name))) found.forOthers.push(path);
      else if (near?.has(path) && heads.some(isUsed)) found.forItself.push(path);
    }
    return found;
  }
}
