import fs, { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { BunPlugin } from "bun";
import { ADDED_GRAMMARS } from "../src/syntax/scanner.ts";
import { AXE_FILE, packed, WASM_FILES } from "./embedded-wasm.ts";
import { version } from "./generate.ts";
import { licenceTexts, type Package, packagesOf } from "./packages.ts";
import { grammarPackage, hostName, type Target } from "./targets.ts";

export const PORTABLE = "dist/notyet.mjs";

/**
 * The addon's own loader tries every platform's package; a binary must embed exactly one, and the
 * portable file none.
 */
function addonFrom(path: string | undefined): BunPlugin {
  const contents = path
    ? `export const { parse, parseAsync, registerDynamicLanguage } = require(${JSON.stringify(resolve(path))});`
    : "";
  return {
    name: "addon",
    setup: (build) =>
      void build.onLoad({ filter: /@ast-grep[\\/]napi[\\/]index\.js$/ }, () => ({
        contents,
        loader: "js",
      })),
  };
}

/**
 * The entry that this package offers to Node loads its parts in a way that no bundler can follow.
 */
const JSONC_AS_MODULE: BunPlugin = {
  name: "jsonc-parser",
  setup: (build) =>
    void build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: resolve("node_modules/jsonc-parser/lib/esm/main.js"),
    })),
};

const OWN_RUNTIME = resolve("build/bun-runtime.ts");
const BUN_RUNTIME: BunPlugin = {
  name: "runtime",
  setup: (build) =>
    void build.onResolve({ filter: /\/runtime\.ts$/ }, ({ path, importer }) =>
      resolve(dirname(importer), path) === resolve("src/system/runtime.ts") &&
      importer !== OWN_RUNTIME
        ? { path: OWN_RUNTIME }
        : undefined,
    ),
};

/**
 * Machine code has no JIT beside it, and would only interpret the WASM that it unpacks. A file that
 * it imports is compiled with it.
 */
const WASM_AS_FILES: BunPlugin = {
  name: "wasm",
  setup(build) {
    const files = Object.entries(WASM_FILES);
    const imports = files.map(
      ([, path], at) => `import file${at} from ${JSON.stringify(resolve(path))} with { type: "file" };`,
    );
    const paths = files.map(([name], at) => `${JSON.stringify(name)}: file${at}`);
    build.onLoad({ filter: /wasm[\\/]embedded\.ts$/ }, () => ({
      loader: "js",
      contents: `${imports.join("\n")}
        const paths = { ${paths} };
        export const embeddedWasm = (name) => Bun.file(paths[name]).bytes();`,
    }));
  },
};

/** An `import` of node:fs makes Bun load its streams and promises too, which no hook uses. */
const FS_WITHOUT_STREAMS: BunPlugin = {
  name: "fs",
  setup(build) {
    const names = Object.keys(fs).filter((name) => name.endsWith("Sync") || name === "constants");
    build.onResolve({ filter: /^node:fs$/ }, ({ importer }) =>
      importer.includes("node_modules") ? undefined : { path: "fs", namespace: "lean" },
    );
    build.onLoad({ filter: /./, namespace: "lean" }, () => ({
      contents: `export const { ${names} } = process.getBuiltinModule("fs");`,
      loader: "js",
    }));
  },
};

/**
 * Playwright reads its manifests from its own folder at run time, and a bundle has no such folder.
 * It also has no option for where its profile goes, which must be swept with notyet's own files.
 */
const PLAYWRIGHT_WITHOUT_FOLDER: BunPlugin = {
  name: "playwright",
  setup(build) {
    build.onLoad({ filter: /playwright-core[\\/]lib[\\/]\w+\.js$/ }, ({ path }) => ({
      loader: "js",
      contents: readFileSync(path, "utf8")
        .replace(
          /require\(import_path\d*\.default\.join\(packageRoot, "(\w+\.json)"\)\)/g,
          'require("../$1")',
        )
        .replace(/import_os\d*\.default\.tmpdir\(\)/g, "(globalThis.notyetBrowserFolder ?? $&)")
        .replace(/\b__(dirname|filename)\b/g, "playwright_$1"),
    }));
  },
};
/**
 * Under their own names, the bundler gives these the building machine's path, whatever `define`
 * says.
 */
const NO_FOLDER = {
  playwright_dirname: '"/playwright-core/lib"',
  playwright_filename: '"/playwright-core/lib/bundle.js"',
};

/**
 * On import this package looks for its .wasm in its own folder, and prints an error if it is not
 * there. A bundle hands it the bytes instead.
 */
const POSTGRES_WITHOUT_FOLDER: BunPlugin = {
  name: "libpg-query",
  setup(build) {
    build.onLoad({ filter: /libpg-query[\\/]wasm[\\/][\w-]+\.c?js$/ }, ({ path }) => ({
      loader: "js",
      contents: readFileSync(path, "utf8")
        .replace(/^instantiate\(\);$/m, "")
        .replace(/\b__(?:dirname|filename)\b/g, "undefined"),
    }));
  },
};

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

/** The portable file must be built first: the binary carries it for `init --portable`. */
export async function buildBinary({ outfile, target, addon, runtime }: Binary): Promise<void> {
  const grammars = (target.grammars ? ADDED_GRAMMARS : []).map((grammar) => {
    const folder = `node_modules/${grammarPackage(grammar)}/prebuilds/prebuild-${target.grammars}`;
    return [grammar, readFileSync(`${folder}/parser.so`, "base64")];
  });
  // A hook ends before a JIT has warmed up. Bun makes machine code only for the platform it runs on.
  const aot = target.name === hostName();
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
      ...(aot ? [WASM_AS_FILES] : []),
      FS_WITHOUT_STREAMS,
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
