import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { quote } from "shell-quote";
import { parseDocument } from "yaml";
import { globMatcher } from "../config/globs.ts";
import { recipesBehind } from "./recipes.ts";
import type { Script, ScriptFiles } from "./script.ts";
import { afterOptions, programName, valuesOf } from "./words.ts";

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

const FOLDER_OPTION = /^(?:-C|--(?:prefix|cwd|dir))$/;
const VALUED = /^(?:-[CF]|--(?:prefix|cwd|dir|filter|workspace|scope))$/;
const NPM_VALUED = /^(?:-w|--(?:prefix|workspace))$/;
const EVERY_PACKAGE = /^(?:-r|--?ws|--recursive|--workspaces|workspaces)$/;

const manifestIn = (tree: ScriptFiles, folder: string): Manifest =>
  parseJsonc(tree.text(posix.join(folder, "package.json")) ?? "") ?? {};

function packagesOf(tree: ScriptFiles, cwd: string, filters: string[]): string[] {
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

/** A manifest's script, between its `pre` and `post` scripts. */
export function scriptIn(
  tree: ScriptFiles,
  cwd: string,
  name: string,
  args: string[],
  file = posix.join(cwd, "package.json"),
): Script[] {
  const { scripts, tasks } = parseJsonc(tree.text(file) ?? "") ?? {};
  const named = (key: string, given: string[]): Script[] => {
    const text = scripts?.[key] ?? tasks?.[key]?.command ?? tasks?.[key];
    return typeof text === "string" ? [{ cwd, file, text: `${text} ${quote(given)}` }] : [];
  };
  const own = named(name, args);
  return own.length > 0 ? [...named(`pre${name}`, []), ...own, ...named(`post${name}`, [])] : [];
}

function ofPackageManager(tree: ScriptFiles, cwd: string, words: string[]): Script[] {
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
  return folders.map((one) => ({ cwd: one, text: quote(rest), isGuess: true }));
}

function ofScriptRunner(tree: ScriptFiles, cwd: string, words: string[]): Script[] {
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

/** The scripts that a command runs: a package's, a Makefile's or a shell's. */
export function scriptsBehind(tree: ScriptFiles, cwd: string, words: string[]): Script[] {
  const [first = "", second = "", third = ""] = words;
  const name = programName(first);
  if (name === "bun" && /^(?:test|build)$/.test(second)) return [];
  if (name === "deno" && second === "task")
    return ["deno.json", "deno.jsonc"].flatMap((file) =>
      scriptIn(tree, cwd, third, words.slice(3), posix.join(cwd, file)),
    );
  if (/^(?:npm|pnpm|yarn|bun|turbo|lerna)$/.test(name) || (name === "node" && second === "--run"))
    return ofPackageManager(tree, cwd, words);
  if (/^(?:run-[sp]|npm-run-all2?|concurrently)$/.test(name))
    return ofScriptRunner(tree, cwd, words.slice(1));
  if (name === "make" || name === "just")
    return recipesBehind(tree, cwd, [name, ...words.slice(1)]);
  const isShell = /^(?:ba|da|z|k)?sh$/.test(name);
  const [target = "", ...args] = isShell ? afterOptions(words.slice(1), /^-[a-z]*o$/) : words;
  const options = words.slice(1, words.length - args.length - 1).join(" ");
  if (/(?:^| )-[a-z]*c\b/.test(options)) return [{ cwd, text: target, options }];
  const file = posix.join(cwd, target);
  const text = (isShell || first.includes("/")) && tree.has(file) ? tree.text(file) : undefined;
  // Maven's and Gradle's wrappers stand for their tools.
  if (!text || /^(?:mvnw|gradlew)$/.test(programName(target))) return [];
  // A shell that is given a file passes over the options in its first line.
  if (isShell) return [{ cwd, file, args, options, text: text.replace(/^#!.*/, "") }];
  return /^#!.*sh\b/.test(text) || file.endsWith(".sh") ? [{ cwd, file, args, text }] : [];
}
