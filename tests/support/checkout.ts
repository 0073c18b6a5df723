import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execute, Project } from "./project.ts";
import { CHECKOUT } from "./scratch.ts";

/** npm needs the user's own settings to reach the registry. */
export const NPM_ENV = { ...process.env, NOTYET_TEST_BUILD: "" };

/** A repository that holds this checkout's present files, at another path. */
export function copyOfCheckout() {
  const copy = Project.create(null, { name: "notyet" });
  const listed = execute(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
    env: process.env,
  });
  for (const file of listed.stdout.split("\0"))
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), copy.path(file));
  return copy.commit("copy");
}

export function withDependencies(copy, { linked = true } = {}) {
  if (linked) symlinkSync(join(CHECKOUT, "node_modules"), copy.path("node_modules"));
  else execute(["cp", "-a", join(CHECKOUT, "node_modules"), copy.root]);
  return copy;
}

export function npm(cwd, ...args) {
  const run = execute(["npm", ...args], { cwd, env: NPM_ENV, timeout: 900_000 });
  if (run.code !== 0) throw new Error(`npm ${args.join(" ")}: ${run.stdout}${run.stderr}`);
  return run.stdout.trim();
}
