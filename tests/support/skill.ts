import { join } from "node:path";
import { parse } from "yaml";

export const CONFIG = ".claude/notyet.yaml";
export const SERVER =
  'require("http").createServer((_, r) => r.end("ok")).listen(process.env.PORT, "127.0.0.1");';
export const express = (code, folder = ".", scripts = {}) => ({
  [join(folder, "package.json")]: JSON.stringify({
    name: `@shop/${folder.at(-1)}`,
    dependencies: { express: "5" },
    scripts,
  }),
  [join(folder, "server.js")]: code,
});
export const appsOf = (project) => parse(project.read(CONFIG))?.apps ?? {};
