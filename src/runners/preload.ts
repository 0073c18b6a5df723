import { placeReporter } from "./json-lines.ts";

/** A config that takes settings from elsewhere may name reporters there. */
export const MAY_BE_SHARED = /\bmergeConfig\b|(?:\bfrom |require\()["']\./;

interface Preload {
  /** A pattern for the runner's program. Without one, it is Node's own. */
  name?: string;
  /** The first argument that the program must have, as `build` in `vite build`. */
  action?: string;
  args?: string[];
  code?: string;
  options?: string[];
}

interface Start {
  scratch: string;
  suite: { env: Record<string, string> };
}

/**
 * Reaches a runner through any depth of scripts. In the runner it puts NODE_OPTIONS back, so that
 * neither the tests nor what they start see a difference.
 */
export function preloading(run: Start, preload: Preload): Record<string, string> {
  const { name, action, args = [], code = "", options = [] } = preload;
  const given = run.suite.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "";
  const isRunner = name
    ? `/[/\\\\]${name}(\\.[cm]?js)?$/.test(process.argv[1])`
    : "process.env.NODE_TEST_CONTEXT";
  const isAction = action ? ` && process.argv[2] === ${JSON.stringify(action)}` : "";
  const text = `if (${isRunner}${isAction}) {
  const given = ${JSON.stringify(given)};
  if (given) process.env.NODE_OPTIONS = given;
  else delete process.env.NODE_OPTIONS;
  const end = [...process.argv, "--"].indexOf("--");
  process.argv.splice(end, 0, ...${JSON.stringify(args)});
  ${code}
}`;
  const path = placeReporter(run, "preload.cjs", text);
  return {
    NODE_OPTIONS: [given, `--require ${JSON.stringify(path)}`, ...options].join(" ").trim(),
  };
}
