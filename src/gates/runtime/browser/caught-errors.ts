import type { Tree } from "../../../graph/tree.ts";
import { Lines } from "../../../model/lines.ts";
import { regexWith } from "../../../model/regex.ts";
import type { PageDebugger } from "./page-debugger.ts";

/*
 * A framework that catches an error shows something else in its place, and the browser never hears
 * of it. These hooks have the page tell, in a console message that begins with the mark.
 */
export const CAUGHT_MARK = "notyet-caught ";

/** Empty when React kept the error to itself; it is then the one that React has just logged. */
export interface Caught {
  name?: string;
  message?: string;
  stack?: string;
}

const REPORTER = "Symbol.for('notyet.caught')";

/*
 * Routers steer by throwing: a redirect, a missing page and a refusal are no crash.
 * React 19 hands each caught error to its root's onCaughtError. Older versions, and routers that
 * catch a loader's error, show only in the tree that React hands to its developer tools.
 */
export const WATCH_FOR_CAUGHT = `
(() => {
  if (globalThis[${REPORTER}]) return;
  const say = console.debug.bind(console);
  const told = new WeakSet();
  const steers = (error) =>
    /^(?:NEXT_|BAILOUT_TO)/.test(error.digest) ||
    (error.status ?? error.statusCode ?? error.response?.status) < 500 ||
    error.isRedirect ||
    error.isNotFound;
  const report = (error) => {
    if (typeof error !== "object" || !error)
      return say(${JSON.stringify(CAUGHT_MARK)} + JSON.stringify({ message: String(error) }));
    if (told.has(error) || steers(error)) return;
    told.add(error);
    const { name, message = "an object that is no Error", stack } = error;
    say(
      ${JSON.stringify(CAUGHT_MARK)} +
        JSON.stringify({
          name: String(name ?? ""),
          message: String(message),
          stack: String(stack),
        }),
    );
  };
  Object.defineProperty(globalThis, ${REPORTER}, { value: report });

  Object.defineProperty(Object.prototype, "onCaughtError", {
    configurable: true,
    set(given) {
      const value =
        "pendingLanes" in this
          ? (error, info) => {
              report(error);
              return given(error, info);
            }
          : given;
      Object.defineProperty(this, "onCaughtError", {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  });

  const inspect = (fiber, root) => {
    const errors = Object.values(fiber.memoizedState ?? {}).filter(
      (value) => value instanceof Error,
    );
    const hasCaught =
      "flags" in fiber && "subtreeFlags" in fiber
        ? fiber.flags & 128
        : (fiber.flags ?? fiber.effectTag) & 64;
    errors.forEach(report);
    if (errors.length === 0 && hasCaught && !root.onCaughtError)
      say(${JSON.stringify(CAUGHT_MARK)} + "{}");
  };
  const onCommitFiberRoot = (_, root) => {
    for (const pending = [root.current]; pending.length > 0; ) {
      const fiber = pending.pop();
      if (
        fiber.tag === 1 &&
        (fiber.type.getDerivedStateFromError || fiber.stateNode?.componentDidCatch)
      )
        inspect(fiber, root);
      if (fiber.sibling) pending.push(fiber.sibling);
      if (fiber.child && fiber.child !== fiber.alternate?.child) pending.push(fiber.child);
    }
  };
  const renderers = new Map();
  const inject = (renderer) => renderers.set(renderers.size + 1, renderer).size;
  const nothing = () => {};
  globalThis.__REACT_DEVTOOLS_GLOBAL_HOOK__ ??= {
    renderers,
    inject,
    onCommitFiberRoot,
    supportsFiber: true,
    checkDCE: nothing,
    onScheduleFiberRoot: nothing,
    onCommitFiberUnmount: nothing,
  };
})()`;

/**
 * Code in the function that a framework calls with each error as its first argument. It survives
 * minifying, since it is made of the names of public options.
 */
const HANDLERS = [
  // Vue 3.5 and later, earlier Vue 3, and Vue 2.
  /\{\s*errorHandler\b[^{}]*\}\s*=\s*[\w$]+\s*&&\s*[\w$]+\.appContext/g,
  /[\w$]+\.appContext\.config\.errorHandler\s*;/g,
  /[\w$]+\.errorHandler\.call\(null\s*,/g,
  // A boundary of Svelte, and SvelteKit's hook.
  regexWith("g")`
    !\s*this\.#?[\w$]+\.onerror\s*&&\s*!\s*this\.#?[\w$]+\.failed
    |this\.#?[\w$]+\.onerror\s*[;,]\s*(?:let )?[\w$]+\s*=\s*this\.#?[\w$]+\.failed`,
  /[\w$]+\.hooks\.handleError\(/g,
];

/** The first place after such code may lie in a branch that is not taken. */
const BREAKPOINTS = 6;

export function usesVueOrSvelte(tree: Tree): boolean {
  const isNamed = (path: string): boolean =>
    /\b(?:vue|svelte)\b/.test(path) ||
    (path.endsWith("package.json") && /"(?:vue|nuxt|svelte)"/.test(tree.text(path) ?? ""));
  return tree.paths().some(isNamed);
}

/**
 * Vue and Svelte have no hook in their production builds. So at the first exception, before it
 * reaches their handlers, each of those gets a breakpoint whose condition reports and never holds.
 */
export async function watchHandlers(pageDebugger: PageDebugger): Promise<void> {
  const { session } = pageDebugger;
  const condition = `globalThis[${REPORTER}](arguments[0]), false`;
  const arm = async (scriptId: string): Promise<void> => {
    const { scriptSource } = await session.send("Debugger.getScriptSource", { scriptId });
    const lines = new Lines(scriptSource);
    for (const { index } of HANDLERS.flatMap((pattern) => [...scriptSource.matchAll(pattern)])) {
      const { line, column } = lines.positionAt(index);
      const start = { scriptId, lineNumber: line - 1, columnNumber: column - 1 };
      const { locations } = await session.send("Debugger.getPossibleBreakpoints", {
        start,
        restrictToFunction: true,
      });
      for (const location of locations.slice(0, BREAKPOINTS))
        await session.send("Debugger.setBreakpoint", { location, condition });
    }
  };
  pageDebugger.onException = () => Promise.allSettled(pageDebugger.newScripts.splice(0).map(arm));
  await session.send("Debugger.setPauseOnExceptions", { state: "all" });
}
