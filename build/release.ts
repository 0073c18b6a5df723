import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { ADDED_GRAMMARS } from "../src/syntax/scanner.ts";
import { buildBinary, PORTABLE } from "./bundle.ts";
import { licenceTexts, lockedPackage, type Package } from "./packages.ts";
import { writePlugin } from "./plugin.ts";
import { type Artifact, sbom } from "./sbom.ts";
import {
  addonPackage,
  extensionOf,
  grammarPackage,
  runtimePackage,
  TARGETS,
  type Target,
} from "./targets.ts";

const FOLDER = "dist/release";

const sha256Of = (name: string): string =>
  createHash("sha256")
    .update(readFileSync(join(FOLDER, name)))
    .digest("hex");

/**
 * npm installs only this platform's packages, so the others are fetched one by one and held to the
 * lockfile's checksum.
 */
async function unpacked({ name, version, integrity }: Package, scratch: string): Promise<string> {
  const folder = join(scratch, name);
  mkdirSync(folder, { recursive: true });
  await $`npm pack ${name}@${version} --prefer-offline --loglevel=error --pack-destination ${folder}`.text();
  const tarball = join(folder, readdirSync(folder)[0] as string);
  if (`sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}` !== integrity)
    throw new Error(`${name}@${version} does not match its checksum in package-lock.json`);
  await $`tar -xzf ${tarball} -C ${folder}`;
  return join(folder, "package");
}

async function binaryFor(target: Target, bundled: Package[]): Promise<Artifact> {
  const name = `notyet-${target.name}${extensionOf(target)}`;
  const own = [runtimePackage(target), addonPackage(target)].map(lockedPackage);
  // The addon's path goes into the names of the bundle's chunks, so it must be the same in every
  // build.
  const scratch = "dist/packages";
  rmSync(scratch, { recursive: true, force: true });
  try {
    const [runtime, addon] = (await Promise.all(own.map((one) => unpacked(one, scratch)))) as [
      string,
      string,
    ];
    await buildBinary({
      outfile: join(FOLDER, name),
      target,
      runtime: join(runtime, `bin/bun${extensionOf(target)}`),
      addon: join(addon, `ast-grep-napi.${target.addon}.node`),
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  console.log(join(FOLDER, name));
  return {
    name,
    sha256: sha256Of(name),
    packages: [
      ...bundled,
      ...own,
      ...(target.grammars ? ADDED_GRAMMARS : []).map((one) => lockedPackage(grammarPackage(one))),
    ],
  };
}

/** Builds the named targets, or all of them, beside the portable file that holds these packages. */
export async function release(bundled: Package[], names: string[]): Promise<void> {
  const unknown = names.find((name) => !TARGETS.some((target) => target.name === name));
  if (unknown)
    throw new Error(
      `unknown target ${unknown}; choose from ${TARGETS.map(({ name }) => name).join(", ")}`,
    );
  rmSync(FOLDER, { recursive: true, force: true });
  cpSync(PORTABLE, join(FOLDER, "notyet.mjs"));
  const artifacts = [{ name: "notyet.mjs", sha256: sha256Of("notyet.mjs"), packages: bundled }];
  for (const target of TARGETS)
    if (names.length === 0 || names.includes(target.name))
      artifacts.push(await binaryFor(target, bundled));

  const everything = new Map(
    artifacts.flatMap(({ packages }) => packages).map((one) => [one.name, one]),
  );
  writeFileSync(join(FOLDER, "LICENSES.txt"), `${licenceTexts([...everything.values()])}\n`);
  writeFileSync(join(FOLDER, "notyet.cdx.json"), sbom(artifacts));
  writePlugin(join(FOLDER, "plugin"));
  const sums = [...new Bun.Glob("**").scanSync({ cwd: FOLDER, dot: true })]
    .sort()
    .map((name) => `${sha256Of(name)}  ${name}\n`);
  writeFileSync(join(FOLDER, "SHA256SUMS"), sums.join(""));
}
