import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILD } from "./builds.ts";
import { scratchFolder } from "./scratch.ts";

export const FAULT = "export const run = (code) => eval(code);\n";
export const OTHER_FAULT = "export const show = (el, html) => { el.innerHTML = html; };\n";
export const SOUND = "export const run = (code) => JSON.parse(code);\n";

export const ENV = {
  PATH: process.env.PATH,
  HOME: scratchFolder("home-"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  GIT_EDITOR: "true",
  DENO_NO_UPDATE_CHECK: "1",
};

export function execute([program, ...args], { env = {}, ...options } = {}) {
  const run = spawnSync(program, args, {
    input: "",
    encoding: "utf8",
    timeout: 110_000,
    maxBuffer: 2 ** 28,
    ...options,
    env: { ...ENV, ...env },
  });
  return { code: run.status, stdout: run.stdout ?? "", stderr: run.stderr ?? String(run.error) };
}

/** A real git repository, with the built notyet to run in it. */
export class Project {
  constructor(root, build = BUILD) {
    this.root = root;
    this.build = build;
  }

  static create(files = { "README.md": "# app\n" }, { name = "app", build = BUILD } = {}) {
    const project = new Project(join(scratchFolder(), name), build);
    mkdirSync(project.root);
    project.git("init", "-q", "-b", "main");
    return files ? project.write(files).commit("base") : project;
  }

  path(name) {
    return join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return existsSync(this.path(name));
  }

  remove(name) {
    rmSync(this.path(name), { recursive: true });
    return this;
  }

  git(...args) {
    const run = execute(["git", ...args], { cwd: this.root });
    if (run.code !== 0) throw new Error(`git ${args.join(" ")}: ${run.stderr}${run.stdout}`);
    return run.stdout.trim();
  }

  commit(message = "change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  worktree(name) {
    this.git("worktree", "add", "-q", "-b", name, `.claude/worktrees/${name}`);
    return new Project(this.path(`.claude/worktrees/${name}`), this.build);
  }

  run(args, options = {}) {
    return execute([...this.build.command, ...args], {
      cwd: this.root,
      ...options,
      env: { ...this.build.env, ...options.env },
    });
  }

  /** `check --format json`, with each finding as "rule file:line". */
  check(...args) {
    const run = this.run(["check", "--format", "json", ...args]);
    if (!run.stdout) throw new Error(`check printed nothing: ${run.stderr}`);
    const report = JSON.parse(run.stdout);
    return {
      ...run,
      report,
      found: report.findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`),
    };
  }

  conversation(id = "conversation-1") {
    return new Conversation(this, id);
  }

  /** A conversation whose first prompt has been sent. */
  turn(id) {
    const conversation = this.conversation(id);
    conversation.start();
    conversation.prompt();
    return conversation;
  }
}

/** Sends the hook what the client would. */
class Conversation {
  constructor(project, id) {
    this.project = project;
    this.id = id;
    this.wasBlocked = false;
  }

  send(name, fields = {}, options = {}) {
    const event = {
      hook_event_name: name,
      session_id: this.id,
      cwd: this.project.root,
      permission_mode: "acceptEdits",
      ...fields,
    };
    const run = this.project.run(["hook"], { input: JSON.stringify(event), ...options });
    const json = run.stdout ? JSON.parse(run.stdout) : {};
    const found = [...(json.reason ?? "").matchAll(/^\d+\. (.+):\d+ \[([\w-]+)\]/gm)].map(
      ([, place, rule]) => `${rule} ${place}`,
    );
    const ending =
      run.code === 2
        ? "blocked"
        : run.code !== 0
          ? `exit ${run.code}`
          : json.systemMessage
            ? "told"
            : "silent";
    return { ...run, json, found, ending, told: json.systemMessage ?? "" };
  }

  start(source = "startup") {
    return this.send("SessionStart", { source });
  }

  prompt(prompt = "do it") {
    this.wasBlocked = false;
    return this.send("UserPromptSubmit", { prompt });
  }

  stop(message = "All done.", fields = {}) {
    const reply = this.send("Stop", {
      stop_hook_active: this.wasBlocked,
      last_assistant_message: message,
      background_tasks: [],
      ...fields,
    });
    this.wasBlocked = reply.code === 2;
    return reply;
  }

  beforeWrite(name, content) {
    return this.send("PreToolUse", {
      tool_name: "Write",
      tool_input: { file_path: this.project.path(name), content },
    });
  }

  /** Writes a file as the client's Write tool does. */
  write(name, content) {
    this.project.write({ [name]: content });
    return this.send("PostToolUse", {
      tool_name: "Write",
      tool_input: { file_path: this.project.path(name), content },
    });
  }
}
