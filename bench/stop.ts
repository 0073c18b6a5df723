// Whole-process medians of notyet's hook beside the line-regex hook, taken in turns in one generated repository.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

const FILES = 500;
const ROUNDS = 41;
const repo = mkdtempSync(join(tmpdir(), "notyet-bench-"));
const NOTYET = [join(repo, ".claude/hooks/notyet.sh"), "hook"];
const YARDSTICK = ["node", join(import.meta.dirname, "line-regex-hook.mjs")];

function timed([program, ...args]: string[], event?: object): number {
  const input = JSON.stringify({ session_id: "bench", cwd: repo, ...event });
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program as string, args, { cwd: repo, input, encoding: "utf8" });
  const ms = performance.now() - started;
  if (status !== 0 || (event && stdout)) throw new Error(`${program} did not pass quietly: ${stdout}${stderr}`);
  return ms;
}

const median = (times: number[]): number => times.sort((a, b) => a - b)[times.length >> 1] as number;
const fileAt = (at: number): string => join(repo, `src/module${at}.ts`);

function compare(name: string, event: object, prepare: () => void): number {
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    timed(NOTYET, { hook_event_name: "UserPromptSubmit", prompt: "go" });
    prepare();
    ours.push(timed(NOTYET, event));
    theirs.push(timed(YARDSTICK, event));
  }
  const ratio = median(ours) / median(theirs);
  console.log(`| ${name} | ${median(ours).toFixed(1)} ms | ${median(theirs).toFixed(1)} ms | ${ratio.toFixed(2)} |`);
  return ratio;
}

try {
  mkdirSync(join(repo, "src"));
  const fn = (at: number): string =>
    `export function total${at}(rows: number[]): number {\n  return rows.reduce((a, b) => a + b, ${at});\n}\n\n`;
  for (let at = 0; at < FILES; at++) writeFileSync(fileAt(at), Array.from({ length: 50 }, (_, line) => fn(line)).join(""));
  timed(["git", "init", "--quiet"]);
  timed([join(import.meta.dirname, "../dist/notyet"), "init"]);
  // Git rereads every file that is as new as its index, which no settled repository makes it do.
  await Bun.sleep(1100);
  timed(["git", "add", "-A"]);
  timed(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "--quiet", "-m", "base"]);

  const edit = (files: number) => () => {
    for (let at = 0; at < files; at++) appendFileSync(fileAt(at), "setTimeout(() => total0([]), 1);\n");
  };
  const stop = { hook_event_name: "Stop" };
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}; ${FILES} files of 200 lines; medians of ${ROUNDS}\n`);
  console.log("| event | notyet | line-regex hook on Node | ratio |\n|---|---|---|---|");
  const idle = compare("idle stop", stop, () => {});
  compare(
    "check after one edit",
    { hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: fileAt(0) } },
    edit(1),
  );
  compare("stop after edits to 10 files", stop, edit(10));
  if (idle > 1 / 3) {
    console.error("\nAn idle stop must take at most a third of the yardstick's time.");
    process.exitCode = 1;
  }
} finally {
  rmSync(repo, { recursive: true, force: true });
}
