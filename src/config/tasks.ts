import { posix } from "node:path";
import picomatch from "picomatch";

/**
 * The scripts of a manifest or the targets of a Makefile, each with all the text that running it
 * reaches.
 */
export type Tasks = Map<string, string>;

const RUNNER =
  /\b(?:npm|pnpm|yarn|bun|deno task|run-[sp]|npm-run-all|concurrently|node --run)\b([^&|;]*)/g;
const MAKE_RULE = /^([^\s#:=][^#:=\n]*)::?(?![:=])(.*(?:\n(?:\t.*|#.*|(?:if|else|endif).*|$))*)/gm;
const MAKE_VARIABLE =
  /^(?:export +)?([\w-]+)\s*[:?+]*=(.*)$|^define +([\w-]+).*\n([\s\S]*?)^endef/gm;
const MAKE_REFERENCE = /\$[({](?:call +)?([\w-]+)/g;

/** The text of a task, and of those that it leads to, each once. */
function reach(
  name: string,
  texts: Map<string, string>,
  leadsTo: (name: string, text: string) => string[],
): string {
  const reached = new Set([name]);
  for (const one of reached) {
    const text = texts.get(one);
    if (text !== undefined) for (const next of leadsTo(one, text)) reached.add(next);
  }
  return [...reached].flatMap((one) => texts.get(one) ?? []).join("\n");
}

interface Folder {
  has(path: string): boolean;
  read(path: string): string | undefined;
}

function withShellScripts(text: string, space: Folder): string {
  const paths = (text.match(/[\w./-]+/g) ?? []).map((word) => posix.normalize(word));
  const scripts = paths.filter(
    (path) => /\.(?:ba)?sh$|^(?:scripts?|bin|hack)\/[^.]+$/.test(path) && space.has(path),
  );
  return [text, ...scripts.map((path) => space.read(path) ?? "")]
    .join("\n")
    .replace(/^\s*@?#.*$/gm, "");
}

export function scriptsOf(space: Folder, declared: Record<string, unknown> | undefined): Tasks {
  const texts = new Map(
    Object.entries(declared ?? {}).map(([name, line]) => [
      name,
      typeof line === "string" ? line : JSON.stringify(line),
    ]),
  );
  const names = [...texts.keys()];
  const leadsTo = (name: string, text: string): string[] => {
    const words = [...text.matchAll(RUNNER)].flatMap(
      ([, rest = ""]) => rest.match(/\w[\w:.-]*\*?/g) ?? [],
    );
    const called = words.map((word) => word.replace(/^(?:npm|pnpm|yarn|bun):/, ""));
    return [
      `pre${name}`,
      `post${name}`,
      ...names.filter((other) => picomatch.isMatch(other, called)),
    ];
  };
  return new Map(names.map((name) => [name, withShellScripts(reach(name, texts, leadsTo), space)]));
}

export function makeTargetsOf(space: Folder): Tasks {
  const makefile = (
    space.read("GNUmakefile") ??
    space.read("Makefile") ??
    space.read("makefile") ??
    ""
  ).replaceAll("\\\n", " ");
  const texts = new Map<string, string>();
  const add = (name: string, text: string): void =>
    void texts.set(name, `${texts.get(name) ?? ""}${text}\n`);
  for (const [, targets = "", body = ""] of makefile.matchAll(MAKE_RULE)) {
    for (const target of targets.trim().split(/\s+/)) add(target, body);
  }
  const targets = [...texts.keys()];
  for (const [, name, value, macro, body] of makefile.matchAll(MAKE_VARIABLE))
    add(`$(${name ?? macro})`, value ?? body ?? "");

  const patterns = targets.filter((target) => target.includes("%"));
  const leadsTo = (_: string, text: string): string[] => {
    const [prerequisites = ""] = text.split("\n");
    const nested = [...text.matchAll(/(?:\$[({]MAKE[)}]|\bmake) (.*)/g)].map(
      ([, rest = ""]) => rest,
    );
    const called = [prerequisites, ...nested].join(" ");
    const byPattern = patterns.filter((pattern) =>
      pattern.split("%").every((part) => called.includes(part)),
    );
    const variables = [...text.matchAll(MAKE_REFERENCE)].map(([, name]) => `$(${name})`);
    return [...called.split(/[\s;]+/), ...byPattern, ...variables];
  };
  return new Map(
    targets.map((name) => [name, withShellScripts(reach(name, texts, leadsTo), space)]),
  );
}
