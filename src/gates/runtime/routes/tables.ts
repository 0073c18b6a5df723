import { type Call, partsOf, type Term, wordOf } from "../../../languages/contract/outline.ts";
import { regex } from "../../../model/regex.ts";
import { joined, UNKNOWN, withColons } from "./address.ts";
import type { Code } from "./code/code.ts";
import type { Project, Route } from "./route.ts";

const PACKAGES = ["react-router", "react-router-dom", "vue-router"];
const SIGN = regex`
  \b(?:create(?:Browser|Hash)?Router|useRoutes|new (?:Vue)?Router)\b
  |<(?:Routes|Switch|HashRouter|BrowserRouter)\b
`;
const TAKES_LIST = /^(?:create(?:Browser|Hash)Router|useRoutes)$/;
const HOLDS_ROUTES = /^(?:createRoutesFromElements|Fragment|)$/;
const VIEW_KEYS = ["element", "Component", "component", "components", "render", "lazy"];
const HELPER_KEYS = ["loader", "beforeEnter", "errorElement", "ErrorBoundary"];

function listsOf(code: Code, call: Call): Term[] {
  const name = code.calleeOf(call);
  if (TAKES_LIST.test(name)) return call.args.slice(0, 1);
  if (name === "Routes" || name === "Switch") return call.args;
  const isVue = /^(?:create|Vue)?Router$/.test(name);
  return [(isVue && code.fieldOf(call.args[0], "routes")) || []].flat();
}

/** What stands before every path: a base, or the `#` of a router that keeps the path there. */
function baseOf(code: Code, calls: Call[]): string {
  const bases = calls.map((call) => {
    const name = code.calleeOf(call);
    if (/^(?:(?:create)?HashRouter|createWebHashHistory)$/.test(name)) return "#";
    if (name === "createWebHistory") return code.textOf(call.args[0]);
    if (name === "createBrowserRouter") return code.textOf(code.fieldOf(call.args[1], "basename"));
    return name === "BrowserRouter" ? code.textOf(call.named.get("basename")) : undefined;
  });
  return bases.find(Boolean) ?? "";
}

const isOutlet = (term: Term): boolean =>
  /^(?:Outlet|RouterView)$/.test(wordOf(term.is === "call" ? term.callee : term));

function routesIn(
  code: Code,
  lists: Term[],
  prefix: string,
  wrappers: Term[],
  above: Term[] = [],
): Route[] {
  const items = lists.flatMap((list) => code.itemsOf(list)).filter((item) => !above.includes(item));
  return items.flatMap((item) => {
    const isElement = item.is === "call";
    if (isElement && HOLDS_ROUTES.test(code.calleeOf(item)))
      return routesIn(code, item.args, prefix, wrappers, [...above, item]);
    const field = (key: string): Term[] =>
      [(isElement ? item.named.get(key) : code.fieldOf(item, key)) ?? []].flat();
    const [written] = field("path");
    const path = written ? (code.textOf(written) ?? UNKNOWN) : "";
    const route = path.startsWith("/") ? joined(path) : joined(prefix, path);
    const children = isElement ? item.args : field("children");
    const views = VIEW_KEYS.flatMap(field);
    const uses = [...views, ...HELPER_KEYS.flatMap(field)];
    const inner = routesIn(code, children, route, [...wrappers, ...uses], [...above, item]);
    // Before version 6, an element's children are its page.
    if (isElement && inner.length === 0) uses.push(...children);
    const hasAddress = written !== undefined || field("index").length > 0;
    const draws = inner.length === 0 ? uses.length > 0 : !views.every(isOutlet);
    if (!hasAddress || !draws) return inner;
    const { file } = item;
    return [
      { ...withColons(route), file, declaration: item, uses, wrappers, setUpBy: [file] },
      ...inner,
    ];
  });
}

/** Whether a route's component is the one that holds this table. */
function shows(code: Code, { uses }: Route, table: Call): boolean {
  const terms = new Set(uses.filter((use) => typeof use !== "string"));
  for (const term of terms) {
    const found = code.resolve(term, () => false);
    if (found === table) return true;
    if (found.is === "module" && code.fileOf(found) === table.file) return true;
    for (const part of partsOf(found)) terms.add(part);
  }
  return false;
}

/** React Router's objects and `<Route>` elements, and Vue Router's lists. */
export function tableRoutes({ code, dependsOn, holding }: Project): Route[] {
  if (!PACKAGES.some(dependsOn)) return [];
  const calls = code.callsIn(holding("js", SIGN));
  const tables = calls.filter((call) => listsOf(code, call).length > 0);
  const own = new Map(
    tables.map((table) => [table, routesIn(code, listsOf(code, table), "/", [])]),
  );

  // A table in the component of `admin/*` goes on from `/admin`.
  const placeOf = (table: Call, below: Call[]): { prefix: string; wrappers: Route["wrappers"] } => {
    for (const outer of tables.filter((one) => one !== table && !below.includes(one))) {
      const host = own
        .get(outer)
        ?.find((one) => one.route.endsWith("*") && shows(code, one, table));
      if (!host) continue;
      const { prefix, wrappers } = placeOf(outer, [...below, table]);
      return {
        prefix: joined(prefix, host.route.slice(0, -1)),
        wrappers: [...wrappers, ...host.wrappers],
      };
    }
    return { prefix: baseOf(code, calls), wrappers: [] };
  };
  return tables.flatMap((table) => {
    const { prefix, wrappers } = placeOf(table, []);
    return (own.get(table) ?? []).map((one) => ({
      ...one,
      ...withColons(joined(prefix, one.route)),
      wrappers: [...wrappers, ...one.wrappers],
    }));
  });
}
