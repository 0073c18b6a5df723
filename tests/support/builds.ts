import { join } from "node:path";
import { CHECKOUT } from "./scratch.ts";

export const BINARY = join(CHECKOUT, "dist/notyet");
export const PORTABLE = join(CHECKOUT, "dist/notyet.mjs");

export const RUNTIMES = {
  node: Bun.which("node"),
  deno: join(CHECKOUT, "node_modules/.bin/deno"),
  bun: process.execPath,
};

export const BUILDS = {
  binary: { command: [BINARY], env: {} },
  wasm: { command: [BINARY], env: { NOTYET_ENGINE: "wasm" } },
  node: { command: [RUNTIMES.node, PORTABLE], env: {} },
  deno: {
    command: [RUNTIMES.deno, "run", "--allow-all", "--no-config", "--no-lock", "--quiet", PORTABLE],
    env: {},
  },
  bun: { command: [RUNTIMES.bun, "--no-env-file", "--config=/dev/null", PORTABLE], env: {} },
};

/**
 * The build that the end-to-end tests run. CI runs them all once for each of binary, node and deno.
 */
export const BUILD = BUILDS[process.env.NOTYET_TEST_BUILD ?? "binary"];
if (!BUILD) throw new Error(`NOTYET_TEST_BUILD must be one of ${Object.keys(BUILDS).join(", ")}`);
