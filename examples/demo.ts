// Plays one turn of a scripted agent against the built notyet, in a throwaway copy of examples/chat/app.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import colors from "picocolors";

const example = join(import.meta.dirname, "chat");
const repo = mkdtempSync(join(tmpdir(), "notyet-demo-"));

function run(program: string, args: string[], expected = 0, input = ""): string {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: repo,
    input,
    encoding: "utf8",
  });
  if (status !== expected)
    throw new Error(
      `${program} ${args[0]} ended with ${status}, not ${expected}\n${stdout}${stderr}`,
    );
  return stdout;
}

function hook(name: string, expected: number): { reason?: string; systemMessage?: string } {
  const event = JSON.stringify({ hook_event_name: name, session_id: "demo", cwd: repo });
  return JSON.parse(run(join(repo, ".claude/hooks/notyet.sh"), ["hook"], expected, event) || "{}");
}

function show(title: string, text = ""): void {
  console.log(`\n${colors.bold(title)}\n${text.trimEnd().replace(/^/gm, "    ")}`);
}

try {
  cpSync(join(example, "app"), repo, { recursive: true });
  run("git", ["init", "--quiet"]);
  show("1. notyet init", run(join(import.meta.dirname, "../dist/notyet"), ["init"]));
  hook("UserPromptSubmit", 0);

  const key = `sk-ant-api03-${randomBytes(70).toString("base64url")}`;
  writeFileSync(
    join(repo, "chat.js"),
    readFileSync(join(example, "careless/chat.js.txt"), "utf8").replace("{{key}}", key),
  );
  show(
    `2. The agent adds a chat and says "All done". ${colors.red("Blocked.")} It reads:`,
    hook("Stop", 2).reason,
  );

  cpSync(join(example, "fixed"), repo, { recursive: true });
  show("3. Fixed. The agent's new chat.js:", readFileSync(join(repo, "chat.js"), "utf8"));
  show(`4. It stops again. ${colors.green("Passed.")} You read:`, hook("Stop", 0).systemMessage);
} finally {
  rmSync(repo, { recursive: true, force: true });
}
