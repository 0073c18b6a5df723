import { globMatcher } from "../../../config/globs.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Cover } from "./cover.ts";
import type { Place } from "./links.ts";

/** Where some code names one of the config's guards. Django's settings name theirs in strings. */
export function guardNamedIn({ program, node }: Place, guards: string[]): Node | undefined {
  if (guards.length === 0) return undefined;
  const { kinds } = program.dialect;
  const isGuard = (spelling: string): boolean =>
    guards.some((guard) => spelling === guard || spelling.endsWith(`.${guard}`));
  const isSetting = node.kind === "pair" || kinds.string.has(node.kind);
  const strings = isSetting ? node.findAll(anyKind(kinds.string)) : [];
  return (
    node
      .findAll(anyKind([...kinds.name, ...kinds.member]))
      .find((name) => isGuard(name.text) || isGuard(program.nameOf(name).replace("#", ""))) ??
    strings.find(({ text }) => text.includes(".") && isGuard(text.slice(1, -1)))
  );
}

/** Whether the config opens an endpoint to everyone, by its file or by its URL. */
export function isPublic(cover: Cover, globs: string[]): boolean {
  if (globs.length === 0) return false;
  const matches = globMatcher(globs.filter((glob) => glob !== "/"));
  const isListed = (path: string | undefined): boolean =>
    !!path && (path === "/" ? globs.includes(path) : matches(path.slice(1)));
  return matches(cover.program.path) || isListed(cover.endpoint.path) || cover.paths.some(isListed);
}
