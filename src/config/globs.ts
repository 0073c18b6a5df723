import picomatch from "picomatch";

/** A glob also covers what lies under the folders that it matches, and `!glob` takes files back out. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const compile = (list: string[]): picomatch.Matcher => {
    const plain = list.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).filter(Boolean);
    return picomatch([...plain, ...plain.map((glob) => `${glob}/**`)], { dot: true });
  };
  const listed = compile(globs.filter((glob) => !glob.startsWith("!")));
  const excepted = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => listed(path) && !excepted(path);
}

/** The files that a command or an app depends on. With no globs, all but notyet's and the client's own. */
export function inputMatcher(globs: string[] | undefined): (path: string) => boolean {
  if (!globs) return (path) => !path.startsWith(".claude/");
  return globMatcher(globs.every((glob) => glob.startsWith("!")) ? ["**", ...globs] : globs);
}
