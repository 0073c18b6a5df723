import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

const PAGE_FILE = /(?:^|\/)(?:app\/(?:.*\/)?page\.\w+|pages\/(?!api\/|_).*\.[jt]sx?|\+page[\w.]*)$/;
const SHOWS = /^(?:element|[cC]omponent|loadComponent|loadChildren|lazy|render)$/;

function filePages(program: Program): Endpoint[] {
  const parts = PAGE_FILE.test(program.path) ? program.exports() : [];
  const code = parts.flatMap((one) =>
    /^(?:default|getServerSideProps|load)$/.test(one.name) && "node" in one ? [one.node] : [],
  );
  const [node] = code;
  const whole = code.flatMap((one) => [one, program.resolve(one)]);
  return node ? [{ node, label: "the page", kind: "page", code: whole }] : [];
}

/** The attributes of a `<Route>`, or the properties of a route's object. */
function settingsOf(node: Node): Map<string, Node> {
  const tag = node.kind === "jsx_element" ? node.children[0] : node;
  const entries = (tag?.children ?? []).filter(({ kind }) => /^(?:pair|jsx_attribute)$/.test(kind));
  return new Map(entries.map((entry) => [entry.children[0]?.text ?? "", entry]));
}

const HOLDERS = new Set(["object", "jsx_element", "jsx_self_closing_element"]);

/** The routes of a router in the browser. Each has the guards of those that it is nested in. */
function routedPages(program: Program): Endpoint[] {
  const kinds = program.hasJsx ? ["pair", "jsx_attribute"] : ["pair"];
  const paths = program.root.findAll({
    any: kinds.map((kind) => ({ kind })),
    regex: "^path\\s*[:=]",
  });
  return paths.flatMap((node): Endpoint[] => {
    const route = node.closest(HOLDERS);
    const isRoute =
      route &&
      (route.kind === "object"
        ? [...settingsOf(route).keys()].some((key) => SHOWS.test(key))
        : /^<\w*Route\b/.test(route.text));
    if (!isRoute) return [];
    const code: Node[] = [];
    const parts: string[] = [];
    for (let one: Node | undefined = route; one; one = one.closest(HOLDERS)) {
      const settings = settingsOf(one);
      const path = settings.get("path")?.children[1]?.text.replace(/^\{?["'`]|["'`]\}?$/g, "");
      if (path && !parts[0]?.startsWith("/")) parts.unshift(path);
      settings.delete("children");
      const tag = one.kind === "jsx_element" ? one.children[0] : one;
      const name = one.kind === "object" ? undefined : tag?.field("name");
      code.push(...settings.values(), ...(name ? [name] : []));
    }
    const inside = route.kind === "jsx_element" ? route.children.slice(1, -1) : [];
    code.push(...inside.filter(({ text }) => !/^<\w*Route\b[^>]*\b(?:path|index)\b/.test(text)));
    const path = `/${parts.join("/")}`.replace(/\/+/g, "/");
    return [{ node, label: `the page ${path}`, kind: "page", verb: "the page", path, code }];
  });
}

function procedures(program: Program): Endpoint[] {
  if (!program.mentions(/[pP]rocedure\b/)) return [];
  const regex = "^[\\w.]*[pP]rocedure\\b[\\s\\S]*\\.(query|mutation|subscription)\\(";
  return program.root.findAll({ kind: "pair", has: { field: "value", regex } }).map((pair) => {
    const [node, value] = pair.children as [Node, Node];
    return { node, label: `the procedure ${node.text}`, kind: "action", code: [value] };
  });
}

export const pagesOf = (program: Program): Endpoint[] => [
  ...filePages(program),
  ...routedPages(program),
  ...procedures(program),
];
