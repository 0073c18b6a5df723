import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { Project } from "./support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const RULES = ".claude/notyet/rules";

/** The fenced blocks of docs/recipes.md, by the heading above them. */
const BLOCKS = Object.fromEntries(
  readFileSync(new URL("../docs/recipes.md", import.meta.url), "utf8")
    .split(/^## /m)
    .slice(1)
    .map((section) => [
      section.split("\n")[0],
      [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, block]) => block),
    ]),
);

const VALUE = "export const value = 1;\n";
const importing = (path) => `import { value } from "${path}";\nexport const used = value;\n`;
const showing = (lines) => `export function show(panel, help) {\n${lines}}\n`;
const routing = (route) => `import express from "express";\nconst app = express();\n${route}\n`;
const scripted = (test) => JSON.stringify({ scripts: { test } });

// Each has the files of the first commit, a change that breaks the recipe, and its sound twin.
const RECIPES = {
  "Features do not import each other": ([config, message]) => ({
    base: { [CONFIG]: config, "src/features/cart/total.ts": VALUE, "src/shared/money.ts": VALUE },
    breach: { "src/features/search/results.ts": importing("../cart/total") },
    found: ["boundaries src/features/search/results.ts"],
    says: message,
    sound: {
      "src/features/search/results.ts": importing("../../shared/money"),
      "src/features/cart/view.ts": importing("./total"),
      "src/app/main.ts": importing("../features/cart/total"),
    },
  }),
  "A module is used only through its index": ([config]) => ({
    base: {
      [CONFIG]: config,
      "src/features/cart/total.ts": VALUE,
      "src/features/cart/index.ts": 'export { value } from "./total";\n',
    },
    breach: { "src/features/search/results.ts": importing("../cart/total") },
    found: ["boundaries src/features/search/results.ts"],
    sound: { "src/features/search/results.ts": importing("../cart") },
  }),
  Layers: ([config]) => ({
    base: {
      [CONFIG]: config,
      "src/routes/a.ts": VALUE,
      "src/services/a.ts": VALUE,
      "src/db/a.ts": VALUE,
    },
    breach: { "src/services/b.ts": importing("../routes/a") },
    found: ["boundaries src/services/b.ts"],
    sound: { "src/services/b.ts": importing("../db/a"), "src/routes/b.ts": importing("../db/a") },
  }),
  "No import cycles": ([config]) => ({
    base: { [CONFIG]: config, "src/a.ts": importing("./b"), "src/b.ts": VALUE },
    breach: { "src/b.ts": `import { used } from "./a";\n${VALUE}` },
    found: ["boundaries src/b.ts"],
    sound: { "src/b.ts": `import type { used } from "./a";\n${VALUE}` },
  }),
  "Server code stays out of the client": ([config]) => ({
    base: {
      [CONFIG]: config,
      "src/server/db.ts": VALUE,
      "src/shared/all.ts": 'export { value } from "../server/db";\n',
    },
    breach: { "src/client/page.ts": importing("../shared/all") },
    found: ["purity src/client/page.ts"],
    sound: { "src/client/page.ts": 'import type { value } from "../server/db";\n' },
  }),
  "The environment is read in one file": ([config]) => ({
    base: { [CONFIG]: config },
    breach: {
      "src/a.ts": "export const { PORT } = process.env;\n",
      "src/b.ts": "export const mode = import.meta.env.MODE;\n",
    },
    found: ["conventions src/a.ts", "conventions src/b.ts"],
    sound: {
      "src/env.ts": "export const value = process.env.PORT;\n",
      "src/a.ts": `// Not from process.env.\n${importing("./env")}`,
      "src/b.ts": importing("./env"),
    },
  }),
  "A banned API": ([config, rule, cases]) => ({
    base: {
      [CONFIG]: config,
      [`${RULES}/no-raw-fetch.yml`]: rule,
      [`${RULES}/no-raw-fetch-test.yml`]: cases,
    },
    breach: { "src/cart.ts": 'export const cart = fetch("/cart");\n' },
    found: ["no-raw-fetch src/cart.ts"],
    sound: {
      "src/api.ts": "export const api = (path) => fetch(path);\n",
      "src/cart.ts": 'import { api } from "./api";\nexport const cart = api("/cart");\n',
    },
    passes: ["rules", "test"],
  }),
  "Names of files and exports": ([config]) => ({
    base: { [CONFIG]: config },
    breach: { "src/components/cart-row.tsx": VALUE, "src/hooks/use-cart.ts": VALUE },
    found: ["conventions src/components/cart-row.tsx", "conventions src/hooks/use-cart.ts"],
    sound: {
      "src/components/cart-row.tsx": null,
      "src/components/CartRow.tsx": VALUE,
      "src/components/index.ts": VALUE,
      "src/components/cart-row.css": "",
      "src/hooks/use-cart.ts": "export type Cart = [];\nexport const useCart = () => [];\n",
    },
  }),
  "Every route has a guard": ([config]) => ({
    base: { [CONFIG]: config },
    breach: { "server.js": routing('app.get("/orders", (req, res) => res.json([]));') },
    found: ["missing-auth-guard server.js"],
    sound: {
      "server.js": routing(`app.get("/orders", requireUser, (req, res) => res.json([]));
app.get("/health", (req, res) => res.json({}));`),
    },
  }),
  "One exception to a rule": ([waived, config]) => ({
    base: { [CONFIG]: config, "src/old.ts": showing(waived) },
    breach: { "src/new.ts": showing(waived.replaceAll("innerHTML", "outerHTML")) },
    found: ["unsafe-html-sink src/new.ts"],
    sound: { "src/new.ts": null, "src/old.ts": showing(waived) + VALUE },
    passes: ["check", "--file", "src/old.ts"],
  }),
  "A monorepo's commands": ([config]) => ({
    base: {
      [CONFIG]: config,
      "packages/api/package.json": scripted("test ! -e ../shared/broken"),
      "packages/web/package.json": scripted("true"),
    },
    breach: { "packages/shared/broken": "" },
    found: [`command-failed ${CONFIG}`],
    sound: { "packages/shared/broken": null, "packages/shared/sound": "" },
  }),
};

test("every recipe of the page is tried here", () => {
  expect(Object.keys(BLOCKS)).toEqual(Object.keys(RECIPES));
});

test.each(Object.keys(RECIPES))("%s: blocks the breach, and passes its twin", (title) => {
  const { base, breach, found, says = "", sound, passes } = RECIPES[title](BLOCKS[title]);
  const project = Project.create(base);
  const turn = project.turn();

  project.write(breach);
  const blocked = turn.stop();
  expect(blocked.found.map((place) => place.replace(/:\d+$/, ""))).toEqual(found);
  expect(blocked.json.reason).toContain(says);

  for (const [path, content] of Object.entries(sound))
    if (content === null) project.remove(path);
    else project.write({ [path]: content });
  expect(turn.stop()).toMatchObject({ code: 0, told: expect.not.stringContaining("NOT VERIFIED") });
  if (passes) expect(project.run(passes).code).toBe(0);
});
