import type { Call, Term } from "../../../languages/contract/outline.ts";
import { regexWith } from "../../../model/regex.ts";
import { UNKNOWN, withBrackets } from "./address.ts";
import type { Code } from "./code/code.ts";
import { Mounts } from "./mounts.ts";
import { answersGet, unwrapped } from "./python-views.ts";
import { NO_GET, type Project, type Route } from "./route.ts";

const SIGN = regexWith("m")`
  ^\s*@[\w.]+\.(?:route|get|api_route|before_\w*request)\b
  |\.(?:register_blueprint|include_router|add_url_rule|add_api_route|mount)\(
`;
const MAKES_APP = /^(?:Flask|Quart|FastAPI)$/;
const MAKES_ROUTER = /^(?:Blueprint|APIRouter)$/;

function option(code: Code, call: Term, key: string): string | undefined {
  const written = call.is === "call" ? call.named.get(key) : undefined;
  return written && (code.textOf(written) ?? UNKNOWN);
}

const dependenciesOf = (call: Term): Term[] =>
  [(call.is === "call" && call.named.get("dependencies")) || []].flat();

function noteMount(code: Code, call: Call, mounts: Mounts): void {
  const { callee, args, file } = call;
  if (callee.is !== "member" || !/^(?:register_blueprint|include_router|mount)$/.test(callee.name))
    return;
  const child = callee.name === "mount" ? args[1] : args[0];
  if (!child) return;
  const router = code.valueOf(child);
  const prefixes: Record<string, string | undefined> = {
    // Flask's prefix replaces the blueprint's own, and FastAPI's stands before it.
    register_blueprint: option(code, call, "url_prefix") ?? option(code, router, "url_prefix"),
    include_router: (option(code, call, "prefix") ?? "") + (option(code, router, "prefix") ?? ""),
    mount: code.textOf(args[0]) ?? UNKNOWN,
  };
  const middleware = [...dependenciesOf(call), ...dependenciesOf(router)];
  mounts.add(router, {
    parent: code.valueOf(callee.of),
    prefix: prefixes[callee.name] ?? "",
    middleware,
    file,
  });
}

function prefixOfRoot(code: Code, root: Term): string | undefined {
  if (root.is === "parameter") return root.name === "app" ? "" : undefined;
  const maker = root.is === "call" ? code.calleeOf(root) : "";
  if (MAKES_APP.test(maker)) return "";
  // Blueprints are often registered in a loop, with no prefix but their own.
  if (maker === "Blueprint") return option(code, root, "url_prefix") ?? "";
  return MAKES_ROUTER.test(maker) ? UNKNOWN : undefined;
}

interface Declared {
  call: Call;
  view: Term;
}

function declaredIn(code: Code, file: string): Declared[] {
  const { terms, calls } = code.sourceOf(file).outline;
  const decorated = terms.flatMap((view) =>
    view.is === "function"
      ? view.decorators.filter((one) => one.is === "call").map((call) => ({ call, view }))
      : [],
  );
  const added = calls
    .filter((call) => /^add_(?:url_rule|api_route)$/.test(code.calleeOf(call)))
    .flatMap((call) => {
      const view =
        call.named.get("view_func") ?? call.args.slice(1).at(-1) ?? call.named.get("endpoint");
      return view && view.is !== "text" ? [{ call, view }] : [];
    });
  return [
    ...decorated.filter(({ call }) => /^(?:get|route|api_route)$/.test(code.calleeOf(call))),
    ...added,
  ];
}

/** FastAPI answers 422 unless a handler's plain parameters are in the query. */
function queryOf(view: Term, pattern: string): string {
  const parameters = view.is === "function" ? view.parameters : [];
  const pairs = parameters.flatMap((one) =>
    one.is === "parameter" && one.needsValue && !pattern.includes(`[${one.name}]`)
      ? `${one.name}=[${one.name}]`
      : [],
  );
  return pairs.length > 0 ? `?${pairs.join("&")}` : "";
}

function noteHooks(code: Code, file: string, mounts: Mounts): void {
  for (const hook of code.sourceOf(file).outline.terms) {
    for (const decorator of hook.is === "function" ? hook.decorators : []) {
      const isHook = decorator.is === "member" && /^before_\w*request$/.test(decorator.name);
      if (isHook) mounts.addMiddleware(code.valueOf(decorator.of), [hook]);
    }
  }
}

/** The GET routes of Flask and FastAPI. */
export function pythonServerRoutes({ code, holding }: Project): Route[] {
  const files = holding("py", SIGN);
  const mounts = new Mounts();
  for (const call of code.callsIn(files)) noteMount(code, call, mounts);
  for (const file of files) noteHooks(code, file, mounts);
  return files
    .flatMap((file) => declaredIn(code, file))
    .flatMap(({ call, view }) => {
      const { callee, named, file } = call;
      const methods = code.textsOf(named.get("methods"));
      if (
        callee.is !== "member" ||
        (methods.length > 0 && !methods.some((one) => /^get$/i.test(one)))
      )
        return [];
      const router = code.valueOf(callee.of);
      const isFastApi = router.is === "call" && /API/.test(code.calleeOf(router));
      const path = code.textOf(call.args[0] ?? named.get("path") ?? named.get("rule")) ?? UNKNOWN;
      return mounts
        .placesOf(router, (root) => prefixOfRoot(code, root))
        .map((place) => {
          const written = ["", ...place.prefixes, path]
            .filter((part, at) => part || at === 0)
            .join("/");
          const { route, pattern } = withBrackets(written.replace(/\/+/g, "/") || "/");
          return {
            route,
            pattern: pattern + (isFastApi ? queryOf(view, pattern) : ""),
            file,
            declaration: call,
            uses: [view, unwrapped(view).view],
            wrappers: place.middleware,
            setUpBy: [file, ...place.files],
            isHandler: true,
            obstacle: () => (view.is === "function" || answersGet(code, view) ? undefined : NO_GET),
          };
        });
    });
}
