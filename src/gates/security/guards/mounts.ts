import { argumentsOf, type Call, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { type Links, type Place, placesIn } from "./links.ts";

const ADDS_MIDDLEWARE =
  /^(?:use|all|addHook|register|before_(?:app_)?request|add_middleware|middleware)$/;
const MOUNTS = /^(?:use|route|register|include_router|register_blueprint|add_router|mount)$/;
/** Methods that give the router back, or a middleware that stands for it. */
const KEEPS_ROUTER =
  /^(?:use|route|routes|middleware|basePath|get|post|put|patch|delete|all|withTypeProvider)$/;
const MOST_MOUNTS = 6;

/** What stands in front of a route, and the paths under which it is served. */
export interface Front {
  places: Place[];
  paths: string[];
}

/** The point at which a route or a router is put on a router. */
interface Entry {
  program: Program;
  router: Node;
  at: Node;
  path: string;
}

interface Site {
  node: Node;
  call: Call;
}

const sitesIn = (program: Program): Site[] =>
  program.root
    .findAll({
      ...anyKind(program.dialect.kinds.call),
      regex:
        "\\.\\s*(use|all|route|register\\w*|addHook|before_\\w*request|add_middleware|middleware|" +
        "include_router|add_router|mount)\\(|\\(\\s*(app|router|server|fastify)\\b",
    })
    .flatMap((node) => {
      const call = program.call(node);
      return call ? [{ node, call }] : [];
    });

const hooksIn = (program: Program): Node[] =>
  program.root.findAll({ kind: "decorator", regex: "\\.(before_(app_)?request|middleware)\\b" });

/** The expression that made a router, and the functions that were called to get it. */
function originsOf(links: Links, place: Place, depth = 0): Place[] {
  const found = links.definitionOf(place);
  const call = found?.program.call(found.node);
  if (!found || !call || depth > 40) return found ? [found] : [];
  const method = found.program.method(call);
  const next = (node: Node): Place[] => originsOf(links, { ...found, node }, depth + 1);
  if (method && KEEPS_ROUTER.test(method.name)) return next(method.receiver);
  const wrapped = /^(?:fp|fastifyPlugin)$/.test(call.callee.text) && call.args[0]?.value;
  return wrapped ? next(wrapped) : [found, ...next(call.callee)];
}

function prefixOf(program: Program, call: Call): string {
  const given = [
    argumentsOf(call)[0],
    ...["prefix", "url_prefix"].map((key) => program.option(call, key)),
  ];
  const texts = given.map((node) => (node ? program.knownText(node) : ""));
  return texts.find((text) => text.startsWith("/")) ?? "";
}

/** What a router is made with that runs for requests, which an app's `lifespan` does not. */
const settingsOf = ({ callee, args }: Call): Node[] => [
  callee,
  ...args
    .filter(({ name }) => !name || /depend|auth|middleware|permission|decorators|guards/.test(name))
    .map(({ value }) => value),
];

const joined = (prefix: string, path: string): string =>
  prefix.replace(/\/$/, "") + (path === "/" && prefix.length > 1 ? "" : path);

function isUnder(path: string, prefix: string): boolean {
  const wanted = prefix
    .replace(/\/?[*({\0].*$/, "")
    .split("/")
    .filter(Boolean);
  const parts = path.split("/").filter(Boolean);
  return wanted.every((part, at) => part === parts[at] || (part.startsWith(":") && !!parts[at]));
}

/** Finds what the routers between an app and one route put in front of it. */
export class Mounts {
  private readonly links: Links;

  constructor(links: Links) {
    this.links = links;
  }

  frontOf(entry: Entry, depth = 0): Front {
    const { program, router } = entry;
    const [made] = originsOf(this.links, { program, node: router });
    const maker = made?.program.call(made.node);
    const path = joined(made && maker ? prefixOf(made.program, maker) : "", entry.path);
    const isRouter = (place: Place): boolean =>
      made
        ? originsOf(this.links, place)[0]?.node === made.node
        : place.program === program && place.node.text === router.text;
    const files = made
      ? [...new Set([program, ...this.links.mountersOf(made.program)])]
      : [program];
    const above = (made && depth < MOST_MOUNTS ? this.mountsOf(made, files, path) : []).map(
      ({ given, entry: next }) => {
        const front = this.frontOf(next, depth + 1);
        return { ...front, places: [...given, ...front.places] };
      },
    );
    return {
      places: [
        ...(made && maker ? placesIn(made.program, settingsOf(maker)) : []),
        ...files.flatMap((file) =>
          this.middlewareIn(file, entry, isRouter, file === made?.program),
        ),
        ...above.flatMap(({ places }) => places),
      ],
      paths: above.length > 0 ? above.flatMap(({ paths }) => paths) : [path],
    };
  }

  private middlewareIn(
    file: Program,
    { program, at, path }: Entry,
    isRouter: (place: Place) => boolean,
    isHome: boolean,
  ): Place[] {
    const coversEarlier = idiomsOf(file).security.middlewareCoversEarlierRoutes;
    const called = file.shared(sitesIn).flatMap(({ node, call }): Node[] => {
      const method = file.method(call);
      if (!method || !ADDS_MIDDLEWARE.test(method.name)) return [];
      const runsFirst = file === program ? node.end <= at.start : isHome;
      if (!(runsFirst || coversEarlier || method.name === "addHook")) return [];
      if (!isRouter({ program: file, node: method.receiver })) return [];
      const first = call.args[0] && file.expr(file.resolve(call.args[0].value));
      const prefixes =
        first?.is === "list"
          ? first.items.map(({ value }) => file.knownText(value)).filter((one) => one[0] === "/")
          : [];
      const covers = (prefixes.length > 0 ? prefixes : [prefixOf(file, call)]).some((prefix) =>
        isUnder(path, prefix),
      );
      return covers ? call.args.map(({ value }) => value) : [];
    });
    const decorated = file.shared(hooksIn).flatMap(({ children: [hook], parent }) => {
      const callee = hook && file.expr(file.call(hook)?.callee ?? hook);
      return callee?.is === "member" && parent && isRouter({ program: file, node: callee.object })
        ? [parent]
        : [];
    });
    return placesIn(file, [...called, ...decorated]);
  }

  /** A router that a function makes or is given is mounted where that function is used. */
  private mountsOf(
    made: Place,
    files: Program[],
    path: string,
  ): { given: Place[]; entry: Entry }[] {
    const holder = made.program.ownerOf(made.node);
    const parameter = made.program
      .parametersOf(holder)
      .find((one) => one.parameter.node === made.node)?.parameter;
    const leadsHere = (program: Program, node: Node): boolean =>
      originsOf(this.links, { program, node }).some(
        (origin) => origin.node === made.node || origin.node === holder,
      );
    return files.flatMap((program) =>
      program.shared(sitesIn).flatMap(({ node: site, call }) => {
        const method = program.method(call);
        const at = call.callee.field("property") ?? site;
        if (!method || !MOUNTS.test(method.name)) {
          const router = parameter && program.argument(call, parameter.index);
          return router && leadsHere(program, call.callee)
            ? [{ given: [], entry: { program, router, at, path } }]
            : [];
        }
        const mounted = call.args.find(({ value }) => leadsHere(program, value));
        if (!mounted || (program === made.program && contains(holder, site) && parameter))
          return [];
        const given = call.args
          .filter((arg) => arg !== mounted && (arg.name || arg.value.start < mounted.value.start))
          .map(({ value }) => value);
        const full = joined(prefixOf(program, call), path);
        const entry = { program, router: method.receiver, at, path: full };
        return [{ given: placesIn(program, given), entry }];
      }),
    );
  }
}
