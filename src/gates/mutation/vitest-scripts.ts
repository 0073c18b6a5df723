/* Scripts for Node. Each answers every question-N file in its folder with an answer-N. */

export const POLL_MS = 2;
/** How often one worker runs its file before it ends. */
const MOST_REPEATS = 400;

const PRELUDE = `
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [folder, ...flags] = process.argv.slice(2);
const manifest = createRequire(process.cwd() + "/").resolve("vitest/package.json");
const { createVitest, parseCLI } = await import(new URL("dist/node.js", pathToFileURL(manifest)));
process.env.NODE_ENV ??= "test";
process.env.TEST = process.env.VITEST = "true";

function start(own) {
  const { options } = parseCLI(["vitest", "run", ...flags]);
  const quiet = { watch: false, coverage: { enabled: false }, update: false, bail: 0 };
  return createVitest("test", { ...options, ...quiet, ...own });
}

let edited = [];
async function question(turn, vitest) {
  while (!existsSync(folder + "/question-" + turn)) await sleep(${POLL_MS});
  const { files, path } = JSON.parse(readFileSync(folder + "/question-" + turn, "utf8"));
  edited = [...edited.slice(-1), path];
  for (const file of edited.filter(Boolean)) vitest.invalidateFile(file);
  return files;
}

function answer(turn, modules, hasStrayErrors) {
  const failing = modules.filter((module) => hasStrayErrors || !module.ok());
  const passed = modules.flatMap((module) => [...module.children.allTests("passed")]).length;
  const failed = failing.map(({ moduleId }) => moduleId);
  writeFileSync(folder + "/draft", JSON.stringify({ failed, passed }));
  renameSync(folder + "/draft", folder + "/answer-" + turn);
}`;

/** Runs any files, each in a new worker as Vitest does. */
export const RUNS_ANY_FILES = `${PRELUDE}
const vitest = await start({ reporters: [{}] });
const specifications = await vitest.globTestSpecifications();
for (let turn = 0; ; turn++) {
  const files = await question(turn, vitest);
  const isAsked = ({ moduleId }) => files.includes(moduleId);
  const run = await vitest.runTestSpecifications(specifications.filter(isAsked));
  answer(turn, run.testModules.filter(isAsked), run.unhandledErrors.length > 0);
}`;

/** In the worker, before each run: waits for the word, and forgets the project's modules. */
const WAITS_FOR_ITS_TURN = `
import { existsSync } from "node:fs";
import { vi } from "vitest";

const state = (globalThis[Symbol.for("notyet")] ??= { turn: 0, setTimeout });
const word = process.env.NOTYET_TURNS + "/go-" + state.turn++;
while (!existsSync(word)) await new Promise((done) => state.setTimeout.call(null, done, 1));
vi.resetModules();
// A worker never asks again for a module whose code it has.
for (const module of globalThis.__vitest_worker__.evaluatedModules.idToModuleMap.values())
  if (!module.evaluated && !module.id.includes("node_modules")) module.meta = undefined;`;

/**
 * Runs the first question's file again and again in one worker, whose start costs ten times what a
 * small file does. Vitest keeps a worker only while files are queued, so that file is queued often.
 */
export const REPEATS_ONE_FILE = `${PRELUDE}
let turn = 0;
let strayErrors = 0;
async function next() {
  await question(turn, vitest);
  writeFileSync(folder + "/go-" + turn, "");
}
function onTestModuleEnd(module) {
  const before = strayErrors;
  strayErrors = vitest.state.getUnhandledErrors().length;
  answer(turn++, [module], strayErrors > before);
  next();
}

process.env.NOTYET_TURNS = folder;
const vitest = await start({ reporters: [{ onTestModuleEnd }], isolate: false, maxWorkers: 1 });
const [file] = await question(0, vitest);
const found = (await vitest.globTestSpecifications()).filter(({ moduleId }) => moduleId === file);
if (found.length !== 1) process.exit(1);
const { config } = found[0].project;
const setup = config.root + "/.notyet-setup.mjs";
writeFileSync(setup, ${JSON.stringify(WAITS_FOR_ITS_TURN)});
config.setupFiles = [setup, ...config.setupFiles];
config.sequence.setupFiles = vitest.config.sequence.setupFiles = "list";
await next();
await vitest.runTestSpecifications(Array(${MOST_REPEATS}).fill(found[0]));
process.exit();`;
