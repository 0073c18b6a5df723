import { posix } from "node:path";
import type { Call, Term } from "../../../languages/contract/outline.ts";
import { isInside } from "../../../model/layout.ts";
import { joined, UNKNOWN, withColons } from "./address.ts";
import type { Code } from "./code/code.ts";
import { flatRoutes, segmentsOf } from "./flat-files.ts";
import type { Project, Route } from "./route.ts";

const PACKAGES = ["react-router", "solid-router", "vue-router", "react-start"];
const SIGN = /\bgetParentRoute\b/;
const MODULE = /(?:\.(?:lazy|component|errorComponent|pendingComponent|loader))?\.(?:[jt]sx?|vue)$/;
const VIEW_KEYS = ["component", "loader", "beforeLoad", "errorComponent", "pendingComponent"];

function fileRoutes({ files }: Project): Route[] {
  const root = files.find((file) => /(?:^|\/)__root\.[jt]sx?$/.test(file));
  if (!root) return [];
  const folder = posix.dirname(root);
  const modules = files.filter(
    (file) => isInside(file, folder) && MODULE.test(file) && file !== root,
  );
  const named = modules.flatMap((file) => {
    const name = posix.relative(folder, file).replace(MODULE, "");
    if (/(?:^|\/)-/.test(name)) return [];
    // A group in round brackets adds nothing to the path, like a layout with an underscore.
    const segments = segmentsOf(name.replace(/[./]route$/, "")).map((one) =>
      one.replace(/^\(/, "_("),
    );
    return { file, segments };
  });
  return flatRoutes(named, [root]);
}

/** A route and those above it, the root first. */
function lineageOf(code: Code, call: Call, below: Call[] = []): Call[] {
  const getter = code.fieldOf(call.args[0], "getParentRoute");
  const result = getter?.is === "function" ? getter.returns[0] : undefined;
  const parent = result && code.resolve(result);
  if (parent?.is !== "call" || below.includes(parent)) return [call, ...below];
  return lineageOf(code, parent, [call, ...below]);
}

function codeRoutes({ code, holding }: Project): Route[] {
  const calls = code.callsIn(holding("js", SIGN).filter((file) => !/\.gen\./.test(file)));
  const viewsOf = ({ args }: Call): Term[] =>
    VIEW_KEYS.flatMap((key) => code.fieldOf(args[0], key) ?? []);
  const lazyPartsOf = (call: Call): Term[] =>
    calls
      .filter(
        ({ callee }) => callee.is === "member" && callee.name === "lazy" && callee.of === call,
      )
      .flatMap(({ args }) => args);
  const segmentOf = ({ args }: Call): string => {
    const path = code.fieldOf(args[0], "path");
    return path ? (code.textOf(path) ?? UNKNOWN) : "";
  };
  return calls
    .filter(({ args }) => args[0]?.is === "object" && args[0].fields.has("getParentRoute"))
    .filter((call) => segmentOf(call) !== "")
    .map((call) => {
      const lineage = lineageOf(code, call);
      const route = joined(...lineage.map(segmentOf))
        .replace(/\$$/, "*")
        .replace(/\{-\$(\w+)\}/g, ":$1?")
        .replaceAll("$", ":");
      return {
        ...withColons(route),
        file: call.file,
        declaration: call,
        uses: [...viewsOf(call), ...lazyPartsOf(call)],
        wrappers: lineage.slice(0, -1).flatMap(viewsOf),
        setUpBy: [call.file],
      };
    });
}

export function tanstackRoutes(project: Project): Route[] {
  if (!PACKAGES.some((name) => project.dependsOn(`@tanstack/${name}`))) return [];
  return [...fileRoutes(project), ...codeRoutes(project)];
}
