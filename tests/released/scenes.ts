import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { anthropicKey } from "../support/fake-keys.ts";
import { execute, FAULT, OTHER_FAULT, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

export const STATE = ".git/notyet";
const CONFIG = ".claude/notyet.yaml";
const DATE = "2024-01-01T00:00:00Z";

/** Its commits have the same ids on every machine and day, so a frozen record can name them. */
class DatedProject extends Project {
  git(...args) {
    const env = { GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };
    const run = execute(["git", ...args], { cwd: this.root, env });
    if (run.code !== 0) throw new Error(`git ${args.join(" ")}: ${run.stderr}`);
    return run.stdout.trim();
  }
}

export function emptyProject(program) {
  const project = new DatedProject(join(scratchFolder(), "app"), { command: [program], env: {} });
  mkdirSync(project.root);
  project.git("init", "-q", "-b", "main");
  return project.write({ "README.md": "# app\n" }).commit("base");
}

const SERVER = `require("node:http").createServer((_, reply) => reply.end("ok"))
  .listen(process.env.PORT, "127.0.0.1");\n`;

/** What a release is made to do. A scene may give back what cleans up after it. */
export const SCENES = {
  blocked(project) {
    project.write({ "old.js": OTHER_FAULT });
    const turn = project.turn();
    turn.write("a.js", FAULT);
    turn.stop();
    turn.stop();
  },
  open(project) {
    const first = project.turn("handed-over");
    first.write("b.js", OTHER_FAULT);
    for (let stops = 0; stops < 4; stops++) first.stop();
    const second = project.turn();
    second.write("a.js", FAULT);
    second.stop();
    second.stop("Shall I keep it?");
  },
  secret(project) {
    project.turn().beforeWrite("key.js", `export const key = "${anthropicKey()}";\n`);
  },
  goal(project) {
    project.run(["goal", "set", "test -f done"]);
    project.turn();
  },
  "goal-ended"(project) {
    project.turn();
    project.run(["goal", "set", "test -f done"]);
    project.run(["goal", "clear"]);
  },
  runs(project) {
    const config = "commands:\n  test: echo 'error - it broke'; false\n";
    project.write({ [CONFIG]: config }).commit();
    project.run(["check", "--all"]);
    project.turn();
  },
  stash(project) {
    const turn = project.turn();
    turn.write("a.js", FAULT);
    turn.stop();
    project.git("stash", "-u");
    turn.stop();
  },
  init(project) {
    project.write({ "old.js": OTHER_FAULT });
    project.run(["init"]);
  },
  uninstall(project) {
    project.run(["init"]);
    project.turn();
    project.run(["uninstall"]);
  },
  caches(project) {
    const config = "architecture:\n  boundaries:\n    - layers: [a.js, b.js]\n      why: Order.\n";
    // Scans are cached only in a repository of some size.
    for (let at = 0; at < 100; at++) project.write({ [`notes/${at}.txt`]: "" });
    project.write({ [CONFIG]: config, "a.js": FAULT, "b.js": 'import "./a.js";\n' }).commit();
    project.run(["check", "--all"]);
    project.run(["health"]);
  },
  running(project) {
    const config = "apps:\n  web:\n    start: node server.cjs\n";
    project.write({ [CONFIG]: config, "server.cjs": SERVER }).commit();
    project.run(["run", "--detach"]);
    return () => project.run(["run", "--stop"]);
  },
};
