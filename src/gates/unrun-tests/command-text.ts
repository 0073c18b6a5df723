import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { readEntry } from "../../change/work-tree.ts";
import type { Command } from "../../config/schema.ts";
import { makeTargetsOf, scriptsOf } from "../../config/tasks.ts";
import { textOf } from "../../model/change.ts";
import type { Repo } from "../../system/git/repo.ts";

/** A name that no script of a package has. */
const OWN_LINE = "<command>";

/** A command's line, with the package scripts, make targets and shell scripts that it leads to. */
export function textBehind(repo: Repo, { run, cwd }: Pick<Command, "run" | "cwd">): string {
  const read = (path: string): string | undefined =>
    textOf(readEntry(repo, posix.join(cwd, path)).content());
  const folder = { read, has: (path: string) => existsSync(join(repo.root, cwd, path)) };
  const manifest = parseJsonc(read("package.json") ?? read("deno.json") ?? "");
  const scripts = { ...manifest?.tasks, ...manifest?.scripts };
  const text = scriptsOf(folder, { ...scripts, [OWN_LINE]: run }).get(OWN_LINE) ?? run;
  const asked = [...text.matchAll(/\bmake ([^&|;\n]*)/g)].flatMap(([, rest = ""]) =>
    rest.split(" "),
  );
  const targets = asked.length > 0 ? makeTargetsOf(folder) : undefined;
  return [text, ...asked.flatMap((target) => targets?.get(target) ?? [])].join("\n");
}
