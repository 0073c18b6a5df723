import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive } from "../../../system/processes/inspect.ts";
import { namesIn } from "../../../system/storage/files.ts";
import { scratchFolder } from "../../../system/storage/scratch.ts";
import type { Script } from "./scripts.ts";

/*
 * Loaded into each Node process of the app. NODE_V8_COVERAGE would write only at a clean exit,
 * which few servers make, and would write every dependency's scripts too. So this reports the
 * project's own scripts, at exit or when it is asked to.
 */
const PRELOAD = `
const fs = require("node:fs");
const isHelper = /(?:npm|npx|pnpm|yarn)(?:-cli)?(?:\\.c?js)?$/.test(process.argv[1] || "");
if (
  !isHelper &&
  !process.versions.bun &&
  !process.versions.deno &&
  process.features.inspector &&
  require("node:worker_threads").isMainThread
) {
  const session = new (require("node:inspector").Session)();
  const ask = (method, params) => {
    let answer;
    session.post(method, params, (_, result) => {
      answer = result;
    });
    return answer;
  };
  const own = __dirname + "/" + process.pid;
  let isDone = false;
  const report = () => {
    if (isDone) return;
    isDone = true;
    try {
      const scripts = ask("Profiler.takePreciseCoverage").result.filter(
        ({ url }) =>
          /^(?:file:|\\/|webpack)/.test(url) &&
          !url.includes("node_modules") &&
          !url.includes(__dirname),
      );
      if (scripts.length > 0) ask("Debugger.enable");
      for (const script of scripts)
        script.source = ask("Debugger.getScriptSource", {
          scriptId: script.scriptId,
        })?.scriptSource;
      fs.writeFileSync(own + ".waiting", JSON.stringify(scripts));
      fs.renameSync(own + ".waiting", own + ".json");
    } catch {}
  };
  session.connect();
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
  fs.writeFileSync(own + ".waiting", "");
  process.on("exit", report);
  setInterval(() => fs.existsSync(__dirname + "/now") && report(), 10).unref();
}`;

const WAIT_MS = 5000;

export class NodeCoverage {
  readonly env: Record<string, string>;
  private readonly folder = scratchFolder("coverage");

  constructor(options = process.env.NODE_OPTIONS ?? "") {
    const preload = join(this.folder, "preload.cjs");
    writeFileSync(preload, PRELOAD);
    this.env = { NODE_OPTIONS: `${options} --require ${JSON.stringify(preload)}`.trim() };
  }

  async collect(): Promise<{ scripts: Script[]; isComplete: boolean }> {
    const named = (ending: string): string[] =>
      namesIn(this.folder).filter((name) => name.endsWith(ending));
    writeFileSync(join(this.folder, "now"), "");
    const until = Date.now() + WAIT_MS;
    while (
      Date.now() < until &&
      named(".waiting").some((name) => isAlive(Number.parseInt(name, 10)))
    )
      await sleep(5);
    const scripts: Script[] = named(".json").flatMap((name) =>
      JSON.parse(readFileSync(join(this.folder, name), "utf8")),
    );
    return {
      scripts: scripts.map((script) => ({ ...script, url: script.url.replace(/^\//, "file:///") })),
      isComplete: named(".waiting").length === 0 && named(".json").length > 0,
    };
  }
}
