import type { Program } from "../../../flow/index.ts";
import { type Links, type Place, placesIn } from "./links.ts";
import { appliesTo } from "./matchers.ts";

interface Convention {
  /** Its group is the part of a file's path below the folder of routes. */
  file: RegExp;
  /** The modules, beside the folder of routes, that see every request. */
  middleware: string[];
  /** The modules in a page's folder, or one above, that run for it. */
  layouts: string[];
}

const CONVENTIONS: Convention[] = [
  {
    file: /(?:^|\/)app\/((?:.*\/)?(?:route|page)\.\w+)$/,
    middleware: ["middleware", "proxy"],
    layouts: ["layout"],
  },
  {
    file: /(?:^|\/)routes\/((?:.*\/)?\+[\w.]+)$/,
    middleware: ["hooks.server"],
    layouts: ["+layout.server"],
  },
  { file: /(?:^|\/)pages\/(.*\.[jt]sx?)$/, middleware: ["middleware", "proxy"], layouts: [] },
];
const ENTRY = /^(?:default|middleware|proxy|handle|load)$/;

function routeAt(path: string): (Convention & { url: string; depth: number }) | undefined {
  for (const convention of CONVENTIONS) {
    const parts = convention.file.exec(path)?.[1]?.split("/");
    if (!parts) continue;
    const last = parts.pop()?.replace(/\.\w+$/, "") ?? "";
    const isNamedByFile = convention.layouts.length === 0 && last !== "index";
    const shown = [...parts, ...(isNamedByFile ? [last] : [])].filter((one) => !/^[(@]/.test(one));
    return { ...convention, url: `/${shown.join("/")}`, depth: parts.length };
  }
  return undefined;
}

/** The URL that a file serves by where it lies. */
export const urlOfFile = (path: string): string | undefined => routeAt(path)?.url;

function entriesOf(links: Links, program: Program): Place[] {
  const own = program.exports().filter(({ name }) => ENTRY.test(name));
  const passedOn = program.root.children.filter(
    (node) => node.kind === "export_statement" && node.field("source"),
  );
  return own.flatMap((one) => {
    if ("node" in one) return [links.exportOf(program, one.name) ?? { program, node: one.node }];
    const found = links.exportOf(program, one.name);
    return [...placesIn(program, passedOn), ...(found ? [found] : [])];
  });
}

/** The middleware and layouts that a framework runs for a file because of where it lies. */
export function aroundFile(links: Links, program: Program, isPage: boolean): Place[] {
  const route = routeAt(program.path);
  if (!route) return [];
  const above = (levels: number, names: string[]): Program[] =>
    names.flatMap((name) => links.imported(program, ("../".repeat(levels) || "./") + name) ?? []);
  const middleware = above(route.depth + 1, route.middleware).filter((one) =>
    appliesTo(one, route.url),
  );
  const layouts = Array.from({ length: isPage ? route.depth + 1 : 0 }, (_, levels) =>
    above(levels, route.layouts),
  );
  return [...middleware, ...layouts.flat()].flatMap((one) => entriesOf(links, one));
}
