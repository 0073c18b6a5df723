import { decoratorsOf, isDjangoView, type Program } from "../../flow/index.ts";
import type { Endpoint } from "../contract/idioms.ts";
import { VIEWS_FILE } from "./endpoints.ts";

/** The lines of a urls.py, which may wrap a library's view that no file of the project defines. */
function urlEntries(program: Program): Endpoint[] {
  if (!program.mentions(/\burlpatterns\b/)) return [];
  return program.root
    .findAll({ kind: "call", has: { field: "function", regex: "^(path|re_path|url)$" } })
    .flatMap((node): Endpoint[] => {
      const [given, view] = program.call(node)?.args.map(({ value }) => value) ?? [];
      if (!given || !view || view.text.startsWith("include(")) return [];
      const path = `/${program.knownText(given)}`;
      return [{ node: given, label: path, kind: "entry", path, code: [view] }];
    });
}

/** The views to which another hands a request on, as for each of its methods. */
function innerViews(program: Program): Endpoint[] {
  if (!VIEWS_FILE.test(program.path)) return [];
  return program.root
    .findAll({ kind: "function_definition", regex: "^(async )?def [a-z]\\w*\\(\\s*request\\b" })
    .flatMap((fn): Endpoint[] => {
      const node = fn.field("name");
      const reads = (node && program.bindings.topLevel(node.text)?.reads) || [];
      const callers = reads
        .filter(({ parent }) => parent?.parent?.kind === "return_statement")
        .map((read) => program.ownerOf(read));
      if (!node || callers.length === 0 || isDjangoView(program, fn)) return [];
      const tests = callers
        .flatMap((one) => one.field("body")?.children ?? [])
        .filter(({ text }) => !/\breturn \w+\(request\b/.test(text));
      const code = [fn, ...[fn, ...callers].flatMap(decoratorsOf), ...tests];
      return [{ node, label: node.text, kind: "entry", code }];
    });
}

export const pagesOf = (program: Program): Endpoint[] => [
  ...urlEntries(program),
  ...innerViews(program),
];
