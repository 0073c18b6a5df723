import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A third party's package that ends up in a build. */
export interface Package {
  name: string;
  version: string;
  license: string;
  /** The checksum of its tarball, from the lockfile. */
  integrity: string;
}

export function lockedPackage(name: string): Package {
  const entry = JSON.parse(readFileSync("package-lock.json", "utf8")).packages[
    `node_modules/${name}`
  ];
  if (!entry?.integrity || !entry.license)
    throw new Error(`package-lock.json has no checksum or licence for ${name}`);
  return { name, version: entry.version, license: entry.license, integrity: entry.integrity };
}

export function packagesOf(files: string[]): Package[] {
  const names = files.flatMap(
    (file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll("\\", "/"))?.[1] ?? [],
  );
  return [...new Set(names)].sort().map(lockedPackage);
}

/** Where the licence stands for packages that ship none. */
const ELSEWHERE: [RegExp, string][] = [
  [/^@ast-grep\/(wasm|napi-)/, "node_modules/@ast-grep/napi/LICENSE"],
  [/^@import-maps\//, "build/import-maps-notice.txt"],
  [/^@oven\//, "build/bun-notice.txt"],
];

/** The licences of what a package has compiled in, where it ships only its own. */
const BESIDES: Record<string, string[]> = { "libpg-query": ["build/libpg-query-notice.txt"] };

function licenceFiles({ name }: Package): string[] {
  const kept = ELSEWHERE.find(([pattern]) => pattern.test(name));
  if (kept) return [kept[1]];
  const folder = join("node_modules", name);
  const files = readdirSync(folder).filter((file) =>
    /^(licen[cs]e|copying|notice|thirdparty)/i.test(file),
  );
  if (files.length === 0)
    throw new Error(`${name} ships no licence text; say where it stands in build/packages.ts`);
  return [...files.sort().map((file) => join(folder, file)), ...(BESIDES[name] ?? [])];
}

export function licenceTexts(packages: Package[]): string {
  const section = (title: string, files: string[]): string =>
    [
      `=== ${title}`,
      ...files.map((file) => readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim()),
    ].join("\n\n");
  const sections = packages.map((one) =>
    section(`${one.name} ${one.version} (${one.license})`, licenceFiles(one)),
  );
  return [section("notyet (MIT)", ["LICENSE"]), ...sections].join("\n\n");
}
