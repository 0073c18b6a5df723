import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { ADDED_GRAMMARS } from "../src/syntax/scanner.ts";
import { AXE_FILE, packed, WASM_FILES } from "./embedded-wasm.ts";
import { version } from "./generate.ts";
import { licenceTexts, type Package, packagesOf } from "./packages.ts";
import {
  addonFrom,
  JSONC_AS_MODULE,
  NO_FOLDER,
  PLAYWRIGHT_WITHOUT_FOLDER,
  POSTGRES_WITHOUT_FOLDER,
} from "./packages-in-bundle.ts";
import { BUN_RUNTIME, PATTERNS_WRITTEN_OUT, WASM_AS_FILES } from "./quick-start.ts";
import { grammarPackage, hostName, type Target } from "./targets.ts";

export const PORTABLE = "dist/notyet.mjs";

/** What Playwright loads only for other browsers and tools. */
const NOT_BUNDLED = ["electron", "vite", "chromium-bidi", "bufferutil", "utf-8-validate"];

/** Gives the packages that went into the file. */
export async function buildPortable(): Promise<Package[]> {
  const { outputs, metafile } = await Bun.build({
    entrypoints: ["main.ts"],
    target: "node",
    minify: true,
    metafile: true,
    define: { ...NO_FOLDER, NOTYET_BUILD: '"portable"' },
    plugins: [
      addonFrom(undefined),
      JSONC_AS_MODULE,
      PLAYWRIGHT_WITHOUT_FOLDER,
      POSTGRES_WITHOUT_FOLDER,
    ],
    external: NOT_BUNDLED,
  });
  const packages = packagesOf([
    ...Object.keys(metafile?.inputs ?? {}),
    ...Object.values(WASM_FILES),
    AXE_FILE,
  ]);
  const lines = [
    "#!/usr/bin/env node",
    `// notyet ${version()}, portable build. @generated`,
    // The file is committed to the user's repository, whose own tools should pass over it.
    "// @ts-nocheck\n// deno-lint-ignore-file\n// deno-fmt-ignore-file\n/* eslint-disable */",
    await outputs[0]?.text(),
    licenceTexts(packages).replace(/^/gm, "// "),
  ];
  mkdirSync(dirname(PORTABLE), { recursive: true });
  writeFileSync(PORTABLE, `${lines.join("\n")}\n`);
  chmodSync(PORTABLE, 0o755);
  return packages;
}

export interface Binary {
  outfile: string;
  target: Target;
  addon: string;
  /** The target's Bun executable, when it is not the running one. */
  runtime?: string;
}

/**
 * A hook ends before a JIT has warmed up, so machine code is quicker. Bun makes it only for the
 * platform that it runs on, and calls it experimental, so it is kept to the one that CI tests.
 */
const getsMachineCode = ({ name }: Target): boolean => name === "linux-x64" && name === hostName();

/** The portable file must be built first: the binary carries it for `init --portable`. */
export async function buildBinary({ outfile, target, addon, runtime }: Binary): Promise<void> {
  const grammars = (target.grammars ? ADDED_GRAMMARS : []).map((grammar) => {
    const folder = `node_modules/${grammarPackage(grammar)}/prebuilds/prebuild-${target.grammars}`;
    return [grammar, readFileSync(`${folder}/parser.so`, "base64")];
  });
  const aot = getsMachineCode(target);
  await Bun.build({
    entrypoints: ["main.ts"],
    format: "esm",
    splitting: true,
    bytecode: !aot,
    minify: true,
    define: {
      ...NO_FOLDER,
      NOTYET_BUILD: '"binary"',
      NOTYET_PORTABLE: JSON.stringify(packed(PORTABLE)),
      NOTYET_GRAMMARS: JSON.stringify(Object.fromEntries(grammars)),
    },
    plugins: [
      addonFrom(addon),
      BUN_RUNTIME,
      ...(aot ? [WASM_AS_FILES, PATTERNS_WRITTEN_OUT] : []),
      JSONC_AS_MODULE,
      PLAYWRIGHT_WITHOUT_FOLDER,
      POSTGRES_WITHOUT_FOLDER,
    ],
    external: NOT_BUNDLED,
    compile: {
      outfile,
      ...(runtime ? { target: target.bun, executablePath: runtime } : {}),
      // Spread, because the installed types do not know these options.
      ...{ trim: true, aot },
      // With autoload on, the binary would run the preload of the user's bunfig.toml and read their
      // .env.
      autoloadBunfig: false,
      autoloadDotenv: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
    },
  });
}
