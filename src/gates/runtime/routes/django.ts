import type { Call, Term } from "../../../languages/contract/outline.ts";
import { UNKNOWN, withBrackets } from "./address.ts";
import type { Code } from "./code/code.ts";
import { answersGet, unwrapped } from "./python-views.ts";
import { NO_GET, type Project, type Route } from "./route.ts";

const GROUP = /\((?:\?P<(\w+)>)?(?:[^()\\]|\\.|\([^()]*\))*\)/g;
const NAMES_ROOT = /^\uFEFF?ROOT_URLCONF\b/m;
/** The pages of `django.contrib.auth.urls` that a project draws itself, with their templates. */
const AUTH_PAGES = {
  "login/": "login",
  "password_change/": "password_change_form",
  "password_change/done/": "password_change_done",
  "password_reset/": "password_reset_form",
  "password_reset/done/": "password_reset_done",
};
const IS_PATTERN = "its address is a regular expression";

/** Writes a regular expression as `path()` would have it, as far as it is that simple. */
function fromRegex(regex: string): string {
  return regex
    .replace(/^\^|(?:\$|\\Z)$/g, "")
    .replace(
      new RegExp(`${GROUP.source}(\\??)`, "g"),
      (whole, name?: string, optional?: string) => {
        if (optional) return "";
        return name ? `<${name}>` : whole;
      },
    )
    .replace(/\/\?/g, "/")
    .replace(/\\{1,2}([./-])/g, "$1");
}

function methodCalls(code: Code, owner: Term, method: RegExp, files: string[]): Call[] {
  return code
    .callsIn([...new Set(files)])
    .filter(
      ({ callee }) =>
        callee.is === "member" && method.test(callee.name) && code.resolve(callee.of) === owner,
    );
}

function patternsOf(code: Code, file: string | undefined): Term[] {
  const list = file && code.sourceOf(file).outline.exports.get("urlpatterns");
  if (!list) return [];
  return [
    list,
    ...methodCalls(code, list, /^(?:append|extend)$/, [file]).flatMap(({ args }) => args),
  ];
}

/**
 * The lists that an `include()` names: by a module's name, a module, a list, or a pair with one.
 */
function includedBy(code: Code, { args: [first], file }: Call): Term[] {
  const isPair = first?.is === "list" && first.parts[1]?.is === "text";
  const target = isPair ? first.parts[0] : first;
  if (!target) return [];
  const specifier = code.textOf(target);
  const found = code.resolve(target);
  if (specifier !== undefined) return patternsOf(code, code.fileOf({ file, specifier }));
  return found.is === "module" ? patternsOf(code, code.fileOf(found)) : [target];
}

interface Site {
  prefix: string;
  above: Term[];
}

function routeOf(code: Code, { prefix, above }: Site, declaration: Call, written: Term): Route {
  const { file } = declaration;
  const obstacle = (): string | undefined => {
    if (/[\\(*+?|]/.test(prefix)) return IS_PATTERN;
    return answersGet(code, written) ? undefined : NO_GET;
  };
  return {
    ...withBrackets(prefix),
    file,
    declaration,
    uses: [written, unwrapped(written).view],
    wrappers: [],
    setUpBy: [file, ...above.map((term) => term.file)],
    isHandler: true,
    obstacle,
  };
}

/** The lists and items that a router of Django REST framework serves. */
function viewSetRoutes(code: Code, router: Term, site: Site, file: string): Route[] {
  return methodCalls(code, router, /^register$/, [file, router.file]).flatMap((call) => {
    const [name, viewSet] = call.args;
    const prefix = `${site.prefix}${fromRegex(code.textOf(name) ?? UNKNOWN)}/`.replace(/\/+$/, "/");
    if (!viewSet) return [];
    return [prefix, `${prefix}<pk>/`].map((one) =>
      routeOf(code, { ...site, prefix: one }, call, viewSet),
    );
  });
}

function authRoutes(code: Code, site: Site, declaration: Call): Route[] {
  const { file, start, end } = declaration;
  return Object.entries(AUTH_PAGES).map(([path, name]) => {
    const template: Term = { is: "text", text: `registration/${name}.html`, file, start, end };
    return routeOf(code, { ...site, prefix: site.prefix + path }, declaration, template);
  });
}

function routesIn(code: Code, lists: Term[], site: Site): Route[] {
  const items = new Set(lists.flatMap((list) => code.itemsOf(list)));
  return [...items].flatMap((item) => {
    if (site.above.includes(item)) return [];
    if (item.is === "member" && item.name === "urls")
      return viewSetRoutes(code, code.resolve(item.of), site, item.file);
    if (item.is !== "call") return [];
    const above = [...site.above, item];
    const name = code.calleeOf(item);
    if (/^(?:i18n|format_suffix)_patterns$/.test(name))
      return routesIn(code, item.args, { ...site, above });
    const view = item.args[1] ?? item.named.get("view");
    if (!view || !/^(?:path|re_path|url)$/.test(name)) return [];
    const written = code.textOf(item.args[0] ?? item.named.get("route")) ?? UNKNOWN;
    const inner = { prefix: site.prefix + (name === "path" ? written : fromRegex(written)), above };
    if (view.is === "call" && code.textOf(view.args[0]) === "django.contrib.auth.urls")
      return authRoutes(code, inner, item);
    if (view.is === "call" && code.calleeOf(view) === "include")
      return routesIn(code, includedBy(code, view), inner);
    if (view.is === "member" && view.name === "urls") return routesIn(code, [view], inner);
    return [routeOf(code, inner, item, view)];
  });
}

function rootsOf({ code, holding, files, inApp }: Project): string[] {
  const named = holding("py", NAMES_ROOT).flatMap((file) => {
    const specifier = code.textOf(code.sourceOf(file).outline.exports.get("ROOT_URLCONF"));
    // The resolver never leads a file to itself, and a small project is one file.
    return specifier ? (code.fileOf({ file, specifier }) ?? file) : file;
  });
  const besideWsgi = files
    .filter((file) => /(?:^|\/)[aw]sgi\.py$/.test(inApp(file)))
    .map((file) => file.replace(/.sgi\.py$/, "urls.py"));
  return [...new Set([...named, ...besideWsgi])].filter((file) => files.includes(file));
}

export function djangoRoutes(project: Project): Route[] {
  const lists = rootsOf(project).flatMap((file) => patternsOf(project.code, file));
  return routesIn(project.code, lists, { prefix: "/", above: [] });
}
