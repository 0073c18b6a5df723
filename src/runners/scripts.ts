import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { quote } from "shell-quote";
import { parseDocument } from "yaml";
import { globMatcher } from "../config/globs.ts";
import type { Tree } from "../graph/tree.ts";
import { afterOptions, programName, valuesOf } from "./words.ts";

/** Shell text that a command leads to. */
export interface Script {
  cwd: string;
  text: string;
}

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

const FOLDER_OPTION = /^(?:-C|--(?:prefix|cwd|dir))$/;
const VALUED = /^(?:-[CF]|--(?:prefix|cwd|dir|filter|workspace|scope))$/;
const NPM_VALUED = /^(?:-w|--(?:prefix|workspace))$/;
const EVERY_PACKAGE = /^(?:-r|-ws|--recursive|--workspaces|workspaces)$/;

const manifestIn = (tree: Tree, folder: string): Manifest =>
  parseJsonc(tree.text(posix.join(folder, "package.json")) ?? "") ?? {};

function packagesOf(tree: Tree, cwd: string, filters: string[]): string[] {
  const { workspaces } = manifestIn(tree, cwd);
  const pnpm = parseDocument(tree.text(posix.join(cwd, "pnpm-workspace.yaml")) ?? "").toJS();
  const listed = pnpm?.packages ?? (Array.isArray(workspaces) ? workspaces : workspaces?.packages);
  const isListed = globMatcher(Array.isArray(listed) ? listed.map(String) : []);
  const isChosen = globMatcher(
    filters.every((one) => one[0] === "!") ? ["**", ...filters] : filters,
  );
  return tree
    .paths()
    .filter((path) => path.endsWith("/package.json"))
    .map(posix.dirname)
    .filter((folder) => {
      const path = posix.relative(cwd, folder);
      if (!path || !isListed(path)) return false;
      return isChosen(String(manifestIn(tree, folder).name ?? path)) || isChosen(path);
    });
}

function scriptIn(tree: Tree, cwd: string, name: string, args: string[]): Script[] {
  const text = manifestIn(tree, cwd).scripts?.[name];
  return typeof text === "string" ? [{ cwd, text: `${text} ${quote(args)}` }] : [];
}

function ofPackageManager(tree: Tree, cwd: string, words: string[]): Script[] {
  const manager = programName(words[0]);
  const valued = manager === "npm" ? NPM_VALUED : VALUED;
  let rest = afterOptions(words.slice(1), valued);
  const filters = rest[0] === "workspace" ? rest.slice(1, 2) : [];
  rest = rest.slice(filters.length * 2);
  while (/^(?:run|run-script|workspaces|foreach)$/.test(rest[0] ?? ""))
    rest = afterOptions(rest.slice(1), valued);
  const [name = "", ...after] = rest;
  const dashes = after.includes("--") ? after.indexOf("--") : after.length;
  const takesOptions = /^(?:npm|turbo|lerna|node)$/.test(manager);
  const own = words.slice(0, words.length - after.length + (takesOptions ? dashes : 0));
  const args = takesOptions ? after.slice(dashes + 1) : after.filter((word) => word !== "--");
  filters.push(...valuesOf(own, manager === "npm" ? /^(?:-w|--workspace)$/ : /^(?:-F|--filter)$/));
  const folder = posix.join(cwd, valuesOf(own, FOLDER_OPTION)[0] ?? ".");
  const isEvery = /^(?:turbo|lerna)$/.test(manager) || own.some((one) => EVERY_PACKAGE.test(one));
  const folders = isEvery || filters.length > 0 ? packagesOf(tree, folder, filters) : [folder];
  const scripts = folders.flatMap((one) => scriptIn(tree, one, name === "t" ? "test" : name, args));
  if (scripts.length > 0 || takesOptions) return scripts;
  // The others run a package's program where no script has the name.
  return folders.map((one) => ({ cwd: one, text: quote(rest) }));
}

function ofScriptRunner(tree: Tree, cwd: string, words: string[]): Script[] {
  const names = Object.keys(manifestIn(tree, cwd).scripts ?? {});
  const asPath = (name: string): string => name.replaceAll(":", "/");
  return words
    .filter((word) => /^\w/.test(word))
    .flatMap((word) => {
      const isNamed = picomatch(asPath(word.replace(/^(?:npm|pnpm|yarn|bun):/, "")));
      const named = names.filter((name) => isNamed(asPath(name)));
      if (named.length === 0) return [{ cwd, text: word }];
      return named.flatMap((name) => scriptIn(tree, cwd, name, []));
    });
}

/** Each line of a recipe has a shell of its own. One with make's variables is left out. */
function ofMake(tree: Tree, cwd: string, targets: string[]): Script[] {
  const makefile = (tree.text(posix.join(cwd, "Makefile")) ?? "").replaceAll("\\\n", " ");
  return [...makefile.matchAll(/^([\w.-]+):(?!=)([^#\n]*).*((?:\n\t.*)*)/gm)]
    .filter(([, target = ""]) => targets.includes(target))
    .flatMap(([, , needs = "", recipe = ""]) => [`make ${needs}`, ...recipe.split(/\n\t[@-]*/)])
    .filter((text) => !text.includes("$"))
    .map((text) => ({ cwd, text }));
}

/** The scripts that a command runs: a package's, a Makefile's or a shell's. */
export function scriptsBehind(tree: Tree, cwd: string, words: string[]): Script[] {
  const [first = "", second = "", third = ""] = words;
  const name = programName(first);
  if (/^(?:npm|pnpm|yarn|bun|turbo|lerna)$/.test(name) || (name === "node" && second === "--run"))
    return ofPackageManager(tree, cwd, words);
  if (/^(?:run-[sp]|npm-run-all2?|concurrently)$/.test(name))
    return ofScriptRunner(tree, cwd, words.slice(1));
  if (name === "make") return ofMake(tree, cwd, words.slice(1));
  const isShell = /^(?:ba)?sh$/.test(name);
  if (isShell && second === "-c") return [{ cwd, text: third }];
  const path = posix.join(cwd, isShell ? second : first);
  const text = (isShell || first.includes("/")) && tree.has(path) ? tree.text(path) : undefined;
  return text && (isShell || /^#!.*sh\b/.test(text)) ? [{ cwd, text }] : [];
}
