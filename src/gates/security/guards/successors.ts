import type { Cover } from "./cover.ts";

const nameOf = ({ endpoint }: Cover): string => endpoint.name ?? endpoint.label;
const verbOf = ({ endpoint }: Cover): string => endpoint.verb ?? endpoint.label;

export const identityOf = (cover: Cover): string =>
  [
    cover.program.path,
    cover.endpoint.owner?.text.slice(0, 40),
    nameOf(cover),
    cover.endpoint.label,
  ].join("\0");

function hasSameAddress(a: Cover, b: Cover): boolean {
  if (verbOf(a) !== verbOf(b)) return false;
  if (a.paths.length + b.paths.length === 0) return nameOf(a) === nameOf(b);
  return a.paths.some((path) => b.paths.includes(path));
}

/**
 * What became of a route that is no longer where it was, among those that are new: it may have
 * moved to another router or file, or have another name. None if it was deleted.
 */
export function successorsOf(old: Cover, added: Cover[]): Cover[] {
  const beside = added.filter(({ program }) => program.path === old.program.path);
  const moved = added.filter((one) => hasSameAddress(old, one));
  return moved.length > 0 ? moved : beside.filter((one) => nameOf(one) === nameOf(old));
}
