import { posix } from "node:path";
import type { Entry } from "../../config/architecture.ts";
import { globMatcher, moduleFinder } from "../../config/globs.ts";
import { groupBy } from "../../model/maps.ts";
import { type Breach, type Project, quoted } from "./breach.ts";

export function checkStructure(
  { modules, require, allow, forbid, maxDepth = Infinity }: Entry<"structure">,
  { paths }: Project,
): Breach[] {
  const isAllowed = allow
    ? globMatcher([...allow, ...require.filter((name) => !name.endsWith("/"))])
    : () => true;
  const isForbidden = globMatcher(forbid);
  const needs = require.map((name) => ({
    name,
    isMet: globMatcher([name.endsWith("/") ? `${name}*` : name]),
  }));
  return [...groupBy(paths, moduleFinder(modules))].flatMap(([module, files]): Breach[] => {
    if (module === undefined) return [];
    const inner = files.map((file) => (module === "." ? file : file.slice(module.length + 1)));
    const lacks = needs
      .filter(({ isMet }) => !inner.some(isMet))
      .map(({ name }): Breach => {
        const file = posix.join(module, name).replace(/\/$/, "");
        const fix = `Create ${file}${name.endsWith("/") ? "/ with at least one file in it" : ""}.`;
        return {
          file,
          message: `the module ${module} lacks \`${name}\``,
          fix,
          code: `lacks ${name}`,
          owner: module,
          isLack: true,
        };
      });
    const strays = inner.flatMap((name, at): Breach[] => {
      const stray = (message: string, fix: string): Breach[] => [
        { file: files[at] as string, message, fix, code: `holds ${name}`, owner: files[at] },
      ];
      if (isForbidden(name))
        return stray(
          `\`${name}\` is forbidden in a module (forbid: ${quoted(forbid)})`,
          "Move its code to where the module's other files have theirs.",
        );
      if (!isAllowed(name) && !name.endsWith(".gitkeep"))
        return stray(
          `\`${name}\` has no place in the module ${module}`,
          `Move it to one of ${quoted(allow ?? [])} in that module.`,
        );
      return name.split("/").length > maxDepth
        ? stray(
            `\`${name}\` lies deeper in its module than maxDepth ${maxDepth}`,
            "Move it up, or split the module.",
          )
        : [];
    });
    return [...lacks, ...strays];
  });
}
