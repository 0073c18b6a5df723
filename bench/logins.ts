// Ten flows behind a login, under notyet and under Playwright Test with a stored login.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { findBrowser } from "../src/gates/runtime/browser/launch.ts";
import { freePort } from "../src/system/processes/ports.ts";
import {
  commit,
  HEADING,
  MACHINE,
  medians,
  NOTYET,
  peer,
  row,
  run,
  scratchRepo,
} from "./support.ts";

const SERVER = `require("node:http").createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const page = (body) => response.writeHead(200, { "content-type": "text/html" }).end('<html lang="en"><title>Lists</title>' + body);
  const form = (action, field) => '<form action="' + action + '"><label>' + field + ' <input name="text"></label><button>Send</button></form>';
  if (pathname === "/login") return page(form("/enter", "Name"));
  if (pathname === "/enter") return response.writeHead(302, { "set-cookie": "user=ada; HttpOnly", location: "/" }).end();
  if (!request.headers.cookie) return response.writeHead(302, { location: "/login" }).end();
  page("<h1>Welcome</h1>" + form(pathname, "Item") + (searchParams.has("text") ? "<p>Added to " + pathname.replace(/\\W/g, "") + "</p>" : ""));
}).listen(process.env.PORT, "127.0.0.1");`;
const LISTS = Array.from({ length: 10 }, (_, at) => `list${at}`);

function repoWith(files: Record<string, string>): string {
  const repo = scratchRepo();
  mkdirSync(join(repo, ".claude"));
  for (const [name, text] of Object.entries({ "server.cjs": SERVER, ...files }))
    writeFileSync(join(repo, name), text);
  commit(repo);
  return repo;
}

const send = { click: { role: "button", name: "Send" } };
const flowOf = (list: string): object[] => [
  { as: "ada" },
  { open: `/${list}` },
  { fill: { label: "Item", with: "ink" } },
  send,
  { see: `Added to ${list}` },
];
const web = {
  start: "node server.cjs",
  logins: {
    ada: [{ open: "/login" }, { fill: { label: "Name", with: "ada" } }, send, { see: "Welcome" }],
  },
  flows: Object.fromEntries(LISTS.map((list) => [list, flowOf(list)])),
};
const ours = repoWith({
  ".claude/notyet.yaml": stringify({ apps: { web } }, { aliasDuplicateObjects: false }),
});

const port = await freePort();
const config = {
  use: { baseURL: `http://localhost:${port}`, launchOptions: { executablePath: findBrowser() } },
  webServer: { command: "node server.cjs", port, env: { PORT: String(port) } },
  projects: [
    { name: "login", testMatch: "login.cjs" },
    {
      name: "flows",
      testMatch: "flows.cjs",
      dependencies: ["login"],
      use: { storageState: "ada.json" },
    },
  ],
};
const HEAD = `const { test, expect } = require(${JSON.stringify(peer("@playwright/test"))});`;
const theirs = repoWith({
  "playwright.config.cjs": `module.exports = ${JSON.stringify(config)};`,
  "login.cjs": `${HEAD}
test("login", async ({ page }) => {
  await page.goto("/login");
  await page.getByLabel("Name").fill("ada");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("Welcome")).toBeVisible();
  await page.context().storageState({ path: "ada.json" });
});`,
  "flows.cjs": `${HEAD}
for (const list of ${JSON.stringify(LISTS)}) test(list, async ({ page }) => {
  await page.goto("/" + list);
  await page.getByLabel("Item").fill("ink");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("Added to " + list)).toBeVisible();
});`,
});

const [notyet = 0, playwright = 0] = medians(
  Number(process.argv[2] ?? 7),
  () => run([NOTYET, "verify"], ours).ms,
  () => run(["node", peer("@playwright/test/cli.js"), "test"], theirs).ms,
);
console.log(`${MACHINE}\n\n${HEADING}`);
row(
  "ten flows behind a login, beside Playwright Test with a stored login",
  notyet,
  playwright,
  0.6,
);
