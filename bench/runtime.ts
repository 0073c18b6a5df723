// One flow of the React example under notyet and under Playwright Test, and what verifying the
// change itself adds.
import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

function greeter(): string {
  const repo = scratchRepo();
  cpSync(join(import.meta.dirname, "../examples/greeter"), repo, { recursive: true });
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(repo, "node_modules"));
  return repo;
}

const [plain, changed, other] = [greeter(), greeter(), greeter()];
commit(plain);
appendFileSync(join(changed, ".claude/notyet.yaml"), "    secrets: [API_TOKEN]\n");
run([NOTYET, "verify", "--approve"], changed);
commit(changed);
const source = join(changed, "src/greeter.jsx");
writeFileSync(source, readFileSync(source, "utf8").replace("${name}", "${name.trim()}"));

const port = await freePort();
const config = {
  use: {
    baseURL: `http://localhost:${port}`,
    viewport: { width: 720, height: 240 },
    launchOptions: { executablePath: findBrowser() },
  },
  webServer: {
    command: `npx --no -- vite build --sourcemap --minify false && npx --no -- vite preview --port ${port} --strictPort`,
    port,
  },
};
writeFileSync(join(other, "playwright.config.cjs"), `module.exports = ${JSON.stringify(config)};`);
writeFileSync(
  join(other, "greets.spec.cjs"),
  `const { test, expect } = require(${JSON.stringify(peer("@playwright/test"))});
test("greets", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("button", { name: "Greet" }).click();
  await expect(page.getByText("Hello, Ada")).toBeVisible();
  await page.screenshot({ path: "greeting.png" });
});`,
);

const verify = (repo: string) => (): number => run([NOTYET, "verify"], repo).ms;
const [ours = 0, full = 0, playwright = 0] = medians(
  9,
  verify(plain),
  verify(changed),
  () => run(["node", peer("@playwright/test/cli.js"), "test"], other).ms,
);
console.log(`${MACHINE}\n\n${HEADING}`);
row("one flow, beside Playwright Test", ours, playwright, 1);
row("with pages, coverage, a canary and an approved image, beside without", full, ours, 1.25);
