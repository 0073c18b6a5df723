import type { BunPlugin } from "bun";

/** The addon's own loader tries every platform's package; a binary must embed exactly one. */
function addonFrom(path: string): BunPlugin {
  return {
    name: "addon",
    setup(build) {
      build.onLoad({ filter: /@ast-grep[\\/]napi[\\/]index\.js$/ }, () => ({
        contents: `export const { parse, registerDynamicLanguage } = require(${JSON.stringify(path)});`,
        loader: "js",
      }));
    },
  };
}

export async function buildBinary(outfile: string, addon: string): Promise<void> {
  await Bun.build({
    entrypoints: ["main.ts"],
    format: "esm",
    splitting: true,
    bytecode: true,
    minify: true,
    define: { NOTYET_BUILD: '"binary"' },
    plugins: [addonFrom(addon)],
    // With autoload on, the binary would run the preload of the user's bunfig.toml and read their .env.
    compile: { outfile, autoloadBunfig: false, autoloadDotenv: false, autoloadTsconfig: false, autoloadPackageJson: false },
  });
}
