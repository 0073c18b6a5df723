import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

export const NOTYET = join(import.meta.dirname, "../dist/notyet");
export const MACHINE = `${cpus().length} cores of ${cpus()[0]?.model}`;

/**
 * The peers and the published sources. They are kept between runs, and are no dependency of the
 * project.
 */
const PEERS = join(tmpdir(), "notyet-bench-peers");
const PACKAGES = {
  "dependency-cruiser": "17.4.3",
  typescript: "5.9.3",
  fallow: "3.49.0",
  eslint: "9",
  "eslint-plugin-security": "3",
  "eslint-plugin-no-unsanitized": "4",
  "@typescript-eslint/parser": "8",
  "@playwright/test": "1.66.1",
  rxjs: "7.8.2",
  effect: "3.22.6",
  "@trpc/server": "11",
};
export const SOURCES = ["rxjs", "effect", "@trpc/server"];

export function peer(path: string): string {
  if (!existsSync(join(PEERS, "package-lock.json"))) {
    mkdirSync(PEERS, { recursive: true });
    writeFileSync(join(PEERS, "package.json"), JSON.stringify({ dependencies: PACKAGES }));
    run(["npm", "install", "--legacy-peer-deps"], PEERS);
  }
  return join(PEERS, "node_modules", path);
}

export function run(
  [program, ...args]: string[],
  cwd: string,
  options: SpawnSyncOptions = {},
  codes = [0],
): { ms: number; stdout: string } {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program as string, args, {
    cwd,
    maxBuffer: 2 ** 30,
    // These certificates double the time that Node takes to start, which would flatter notyet.
    env: program === "npm" ? process.env : { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    ...options,
  });
  if (!codes.includes(status ?? -1))
    throw new Error(`${program} ${args.join(" ")} ended with ${status}: ${stdout}${stderr}`);
  return { ms: performance.now() - started, stdout: String(stdout) };
}

export function scratchRepo(): string {
  const repo = mkdtempSync(join(tmpdir(), "notyet-bench-"));
  process.on("exit", () => rmSync(repo, { recursive: true, force: true }));
  run(["git", "init", "--quiet"], repo);
  return repo;
}

export function commit(repo: string): void {
  // Git rereads every file that is as new as its index, which no settled repository makes it do.
  Bun.sleepSync(1100);
  run(["git", "add", "-A"], repo);
  run(
    [
      "git",
      "-c",
      "user.name=bench",
      "-c",
      "user.email=bench@example.invalid",
      "-c",
      "gc.auto=0",
      "commit",
      "--quiet",
      "-m",
      "base",
    ],
    repo,
  );
}

export function copySource(name: string, to: string): void {
  cpSync(peer(`${name}/src`), to, { recursive: true, filter: (path) => !path.endsWith(".json") });
}

/**
 * The median time of each contestant. They take turns, so that the machine's moods fall on all
 * alike.
 */
export function medians(rounds: number, ...contestants: (() => number)[]): number[] {
  const times = Array.from({ length: rounds }, () => contestants.map((contestant) => contestant()));
  return contestants.map(
    (_, at) =>
      times.map((round) => round[at] as number).sort((a, b) => a - b)[rounds >> 1] as number,
  );
}

/** Prints one comparison, and fails the run when the ratio is above its target. */
export function row(name: string, ours: number, theirs: number, target: number, unit = "ms"): void {
  const isMet = ours / theirs <= target;
  if (!isMet) process.exitCode = 1;
  console.log(
    `| ${name} | ${ours.toFixed(0)} ${unit} | ${theirs.toFixed(0)} ${unit} | ${(ours / theirs).toFixed(2)} | ${target.toFixed(2)}${isMet ? "" : ", missed"} |`,
  );
}

export const HEADING = "| case | notyet | peer | ratio | target |\n|---|---|---|---|---|";
