import { posix } from "node:path";
import picomatch from "picomatch";
import { cached } from "../model/maps.ts";

const plainGlob = (glob: string): string => glob.replace(/^\.?\/|\/$/g, "");

/**
 * A glob also covers what lies under the folders that it matches, and `!glob` takes files back out.
 */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const compile = (list: string[]): ((path: string) => boolean) => {
    const plain = list.map(plainGlob).filter(Boolean);
    return picomatch([...plain, ...plain.map((glob) => `${glob}/**`)], { dot: true });
  };
  const listed = compile(globs.filter((glob) => !glob.startsWith("!")));
  const excepted = compile(
    globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
  );
  return (path) => listed(path) && !excepted(path);
}

/**
 * The files that a command or an app depends on. With no globs, all but notyet's and the client's
 * own.
 */
export function inputMatcher(globs: string[] | undefined): (path: string) => boolean {
  if (!globs) return (path) => !path.startsWith(".claude/");
  return globMatcher(globs.every((glob) => glob.startsWith("!")) ? ["**", ...globs] : globs);
}

/** Gives the module that holds a file: its outermost folder that one of the globs matches. */
export function moduleFinder(globs: string[]): (path: string) => string | undefined {
  const isModule = picomatch(globs.filter((glob) => !glob.startsWith("!")).map(plainGlob), {
    dot: true,
  });
  const isListed = globMatcher(globs);
  const known = new Map<string, string | undefined>();
  const moduleAt = (folder: string): string | undefined =>
    folder === "."
      ? undefined
      : cached(
          known,
          folder,
          () =>
            moduleAt(posix.dirname(folder)) ??
            (isModule(folder) && isListed(folder) ? folder : undefined),
        );
  return (path) => (globs.includes(".") ? "." : moduleAt(posix.dirname(path)));
}
