import { test } from "bun:test";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { findBrowser } from "../../src/gates/runtime/browser/launch.ts";
import { execute, Project } from "./project.ts";
import { CHECKOUT } from "./scratch.ts";

/** Skips visibly where there is no browser, except in CI. */
export const browserTest = test.skipIf(!findBrowser() && !process.env.CI);

export function example(name) {
  const project = Project.create(null);
  cpSync(join(CHECKOUT, "examples", name), project.root, { recursive: true });
  if (project.has("package.json"))
    symlinkSync(join(CHECKOUT, "node_modules"), project.path("node_modules"));
  return project.commit();
}

export const edit = (project, file, old, fresh) =>
  project.write({ [file]: project.read(file).replace(old, fresh) });

const STATIC_SERVER = `const { existsSync, readFileSync } = require("node:fs");
require("node:http").createServer((request, response) => {
  const file = request.url === "/" ? "index.html" : request.url.slice(1);
  if (file === "boom") return response.writeHead(500).end("it broke");
  if (file === "config") return response.end(JSON.stringify({ key: process.env.API_TOKEN }));
  if (file === "events") return response.writeHead(200, { "content-type": "text/event-stream" }).write("data: " + process.env.API_TOKEN + "\\n\\n");
  if (!existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": file.endsWith(".js") ? "text/javascript" : "text/html" }).end(readFileSync(file));
}).listen(process.env.PORT, process.env.BIND ?? "127.0.0.1");
`;

/** A project whose files a small server serves. */
export function site(files, app = {}) {
  const apps = { web: { start: "node serve.cjs", stepTimeout: 2, ...app } };
  return Project.create({
    "serve.cjs": STATIC_SERVER,
    ".claude/notyet.yaml": stringify({ apps }),
    ...files,
  });
}

export function verify(project, ...args) {
  const run = project.run(["verify", "--format", "json", ...args]);
  if (!run.stdout) throw new Error(run.stderr);
  const report = JSON.parse(run.stdout);
  const said = report.findings
    .map(({ rule, file, line, message, detail }) => `${rule} ${file}:${line} ${message}\n${detail}`)
    .join("\n");
  return {
    ...run,
    report,
    said,
    rules: report.findings.map(({ rule }) => rule),
    app: report.apps?.at(-1),
  };
}

/** A project that uses the packages of this checkout. */
export function withPackages(files, apps) {
  const project = Project.create({
    ".gitignore": "node_modules\ndist\n.next\n",
    ".claude/notyet.yaml": stringify({ apps }),
    ...files,
  });
  symlinkSync(join(CHECKOUT, "node_modules"), project.path("node_modules"));
  return project;
}

/** A project whose server is these routes, each a function of the request and the response. */
export function served(routes, app = {}, files = {}) {
  const server = `const routes = ${routes};
const html = (response, text, headers) => response.writeHead(200, { "content-type": "text/html", ...headers }).end(text);
require("node:http").createServer((request, response) => {
  const route = routes[request.url.split("?")[0]];
  if (route) route(request, response);
  else if (request.url === "/") html(response, "<h1>Home</h1>");
  else response.writeHead(404).end();
}).listen(process.env.PORT, "127.0.0.1");
`;
  return site({ "serve.cjs": server, ...files }, app);
}

/** Skips visibly where a program is missing, except in CI. */
export const testWith = (...programs) =>
  test.skipIf(!process.env.CI && ![findBrowser(), ...programs].every(Boolean));
export const POSTGRES =
  [...new Bun.Glob("/usr/lib/postgresql/*/bin/postgres").scanSync("/")].at(-1) ??
  Bun.which("postgres");

/** Next.js refuses a node_modules that is a symbolic link. */
export function linkPackages(project) {
  const copy = (flags) =>
    execute(["cp", flags, join(CHECKOUT, "node_modules"), project.root]).code === 0;
  if (!copy("-al") && !copy("-a")) throw new Error("node_modules could not be copied");
}

export function linkCheckoutPackages(project) {
  symlinkSync(join(CHECKOUT, "node_modules"), project.path("node_modules"));
  return project;
}
