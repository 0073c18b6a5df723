export interface Target {
  name: string;
  /** Bun's name for it, which is also that of its runtime's package under @oven. */
  bun: Bun.Build.CompileTarget;
  /** The ending of the addon's package name. */
  addon: string;
  /**
   * The folder of its added grammars. Their packages have none for musl, and Windows cannot
   * remove a loaded library.
   */
  grammars?: string;
}

export const TARGETS: Target[] = [
  { name: "linux-x64", bun: "bun-linux-x64", addon: "linux-x64-gnu", grammars: "Linux-X64" },
  {
    name: "linux-arm64",
    bun: "bun-linux-aarch64",
    addon: "linux-arm64-gnu",
    grammars: "Linux-ARM64",
  },
  { name: "linux-x64-musl", bun: "bun-linux-x64-musl", addon: "linux-x64-musl" },
  { name: "linux-arm64-musl", bun: "bun-linux-aarch64-musl", addon: "linux-arm64-musl" },
  { name: "darwin-x64", bun: "bun-darwin-x64", addon: "darwin-x64", grammars: "macOS-X64" },
  {
    name: "darwin-arm64",
    bun: "bun-darwin-aarch64",
    addon: "darwin-arm64",
    grammars: "macOS-ARM64",
  },
  { name: "windows-x64", bun: "bun-windows-x64", addon: "win32-x64-msvc" },
];

export const addonPackage = ({ addon }: Target): string => `@ast-grep/napi-${addon}`;
export const grammarPackage = (grammar: string): string => `@ast-grep/lang-${grammar}`;
export const runtimePackage = ({ bun }: Target): string => `@oven/${bun}`;
export const extensionOf = ({ name }: Target): string => (name.startsWith("windows") ? ".exe" : "");

export function hostName(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === "linux" && !header.glibcVersionRuntime ? "-musl" : "";
  return `${process.platform.replace("win32", "windows")}-${process.arch}${libc}`;
}

export function hostTarget(): Target {
  const name = hostName();
  const target = TARGETS.find((candidate) => candidate.name === name);
  if (!target)
    throw new Error(`There is no binary for ${name}. dist/notyet.mjs is built, and runs here.`);
  return target;
}
