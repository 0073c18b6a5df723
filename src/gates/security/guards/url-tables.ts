import type { Program } from "../../../flow/index.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { type Links, type Place, placesIn } from "./links.ts";

const entriesIn = (program: Program): Node[] =>
  program.root.findAll({
    kind: "call",
    has: { field: "function", regex: "^(path|re_path|url)$|\\.add_url_rule$" },
  });

/** What a table of URLs, such as Django's urls.py, wraps a view in. */
export function wrappersOf(links: Links, view: Place): Place[] {
  const namesView = (program: Program, node: Node): boolean => {
    const found = links.definitionOf({ program, node });
    return found?.program === view.program && contains(found.node, view.node);
  };
  return links.mountersOf(view.program).flatMap((program) => {
    const { kinds } = program.dialect;
    const wrappers = program.shared(entriesIn).flatMap((entry) => {
      const call = program.call(entry);
      const given = call && program.argument(call, "view", "view_func", 1);
      if (!given || !program.call(given)) return [];
      const name = given
        .findAll(anyKind([...kinds.name, ...kinds.member]))
        .find((node) => namesView(program, node));
      if (!name) return [];
      return given.findAll(anyKind(kinds.call)).flatMap((site) => {
        const { callee, args = [] } = program.call(site) ?? {};
        const parts = callee && contains(site, name) ? [callee, ...args.map((a) => a.value)] : [];
        return parts.filter((part) => !contains(part, name));
      });
    });
    return placesIn(program, wrappers);
  });
}
