// The yardstick: the kind of Stop hook that people write by hand. It greps the changed files line by line.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PATTERNS = [
  /\beval\s*\(/,
  /\.innerHTML\s*=/,
  /dangerouslySetInnerHTML/,
  /sk-[\w-]{20,}/,
  /NEXT_PUBLIC_\w*SECRET/,
];

const { cwd } = JSON.parse(readFileSync(0, "utf8"));
const git = (...args) =>
  execFileSync("git", args, { cwd, encoding: "utf8" }).split("\0").filter(Boolean);
const changed = [
  ...git("diff", "--name-only", "-z", "HEAD"),
  ...git("ls-files", "-z", "--others", "--exclude-standard"),
];

const hits = changed
  .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && existsSync(join(cwd, file)))
  .flatMap((file) =>
    readFileSync(join(cwd, file), "utf8")
      .split("\n")
      .flatMap((line, at) =>
        PATTERNS.some((pattern) => pattern.test(line)) ? [`${file}:${at + 1}`] : [],
      ),
  );

if (hits.length > 0) {
  console.error(hits.join("\n"));
  process.exitCode = 2;
}
