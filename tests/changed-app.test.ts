import { expect, test } from "bun:test";
import * as v from "valibot";
import { App } from "../src/config/flows.ts";
import { pagesOfChange } from "../src/gates/runtime/pages.ts";
import { Tree } from "../src/graph/tree.ts";
import { Store } from "../src/system/storage/store.ts";
import { browserTest, edit, example, site, verify } from "./support/apps.ts";
import { scratchFolder } from "./support/scratch.ts";

async function pagesOf(dependency, files, changed, params = {}) {
  const all = { "package.json": JSON.stringify({ dependencies: { [dependency]: "1" } }), ...files };
  const tree = new Tree(
    scratchFolder(),
    new Map(Object.entries(all).map(([path, text]) => [path, `${Bun.hash(text)}`])),
    (path) => ({ kind: "text", text: all[path] }),
  );
  const pages = await pagesOfChange(
    v.parse(App, { params }),
    [changed],
    tree,
    new Store(scratchFolder()),
  );
  return pages.map(({ route, path }) => path ?? `not ${route}`).sort();
}

const USES = 'import "@/ui/card";';
test.each([
  [
    "next",
    {
      "src/ui/card.tsx": "",
      "src/app/page.tsx": "",
      "src/app/(shop)/cart/page.tsx": USES,
      "src/app/p/[id]/page.tsx": USES,
      "src/app/u/[name]/page.tsx": USES,
    },
    "src/ui/card.tsx",
    ["/cart", "/p/7", "not /u/[name]"],
  ],
  [
    "next",
    {
      "app/page.tsx": "",
      "app/a/layout.tsx": "",
      "app/a/page.tsx": "",
      "app/a/[[...rest]]/b/page.tsx": "",
    },
    "app/a/layout.tsx",
    ["/a", "/a/b"],
  ],
  [
    "next",
    {
      "pages/_app.js": 'import "../a.css";',
      "a.css": "",
      "pages/index.js": "",
      "pages/blog/index.js": "",
      "pages/api/x.js": "",
    },
    "a.css",
    ["/", "/blog"],
  ],
  [
    "@sveltejs/kit",
    {
      "src/lib/C.svelte": "",
      "src/routes/+page.svelte": "",
      "src/routes/a/+page.svelte": '<script>import C from "$lib/C.svelte";</script>',
    },
    "src/lib/C.svelte",
    ["/a"],
  ],
  [
    "astro",
    { "src/L.astro": "", "src/pages/about.astro": '---\nimport L from "../L.astro";\n---\n<L />' },
    "src/L.astro",
    ["/about"],
  ],
  [
    "nuxt",
    {
      "components/base/Card.vue": "",
      "pages/index.vue": "",
      "pages/a.vue": "<template><BaseCard /></template>",
    },
    "components/base/Card.vue",
    ["/a"],
  ],
  [
    "none",
    {
      "js/a.js": 'import "./b.js";',
      "js/b.js": "",
      "index.html": "",
      "docs/index.html": '<script type="module" src="/js/a.js"></script>',
    },
    "js/b.js",
    ["/docs/"],
  ],
])("the pages that a change reaches, with %s", async (dependency, files, changed, expected) => {
  expect(await pagesOf(dependency, files, changed, { id: "7" })).toEqual(expected);
});

test("a changed layout gives a bounded sample, and lists the rest", async () => {
  const pages = await pagesOf(
    "next",
    {
      "app/layout.tsx": "",
      ...Object.fromEntries([..."abcdefgh"].map((name) => [`app/${name}/page.tsx`, ""])),
    },
    "app/layout.tsx",
  );
  expect([pages.length, pages.filter((page) => page.startsWith("/")).length]).toEqual([8, 5]);
});

browserTest("a broken script is caught on a page that no flow names", () => {
  const project = site({
    "index.html": "<h1>Hi</h1>",
    "about.html": '<h1>About</h1><script src="about.js"></script>',
    "about.js": "",
  });
  expect(verify(project.write({ "about.js": "\nmissing();" })).said).toMatch(
    /^page-error about.js:2 .*page \/about.html/,
  );
});

browserTest(
  "an edited handler is not exercised until a flow clicks it, and with no source map that cannot be told",
  () => {
    const project = edit(
      edit(example("greeter"), "src/greeter.jsx", 'setGreeting("")', 'setGreeting("Gone")'),
      "src/greeter.jsx",
      "${name}",
      "${name}!",
    );
    const first = verify(project);
    expect([first.code, first.rules, first.app.coverage]).toEqual([
      0,
      ["change-not-exercised"],
      "1 of 2 changed functions ran in the app; `clear` in src/greeter.jsx:11 did not",
    ]);
    expect(
      verify(project.write({ "clears.flow.yaml": "- click: Clear\n- see: Gone\n" })).app.coverage,
    ).toBe("2 of 2 changed functions ran in the app");
    const blind = verify(edit(project, ".claude/notyet.yaml", " --sourcemap", ""));
    expect([blind.rules, blind.app.coverage]).toEqual([[], expect.stringContaining("cannot tell")]);
  },
);

browserTest("what ran before a navigation still counts", () => {
  const project = site(
    { "index.html": "", "next.html": "<h1>Next</h1>" },
    { flows: { leaves: [{ click: "Go" }, { see: "Next" }] } },
  );
  project.write({
    "index.html":
      '<button>Go</button>\n<script>\nfunction go() {\n  location.href = "/next.html";\n}\nfunction stay() {\n  alert(1);\n}\ndocument.querySelector("button").onclick = go;\n</script>',
  });
  expect(verify(project).app.functions).toMatchObject([
    { name: "go", ran: true },
    { name: "stay", ran: false },
  ]);
});

test("a Node server's and a command's functions are covered, and a project may make a miss block", () => {
  const server = edit(
    edit(example("items-api"), "server.mjs", "no such item", "none"),
    "server.mjs",
    "const items",
    "function unused() {\n  return 1;\n}\nconst items",
  );
  expect(verify(server).app.functions).toMatchObject([
    { name: "unused", ran: false },
    { name: "find", ran: true },
  ]);
  expect(
    verify(
      edit(server, ".claude/notyet.yaml", "apps:", "rules: { change-not-exercised: block }\napps:"),
    ).code,
  ).toBe(1);
  expect(
    verify(edit(example("word-count"), "cli.mjs", "Boolean", "(word) => word")).app.coverage,
  ).toBe("1 of 1 changed function ran in the app");
});

browserTest(
  "a secret that reaches a page or a request step is caught, and its value is not shown",
  () => {
    const files = { "index.html": '<h1>Hi</h1><script>fetch("/config")</script>' };
    for (const flows of [{}, { asks: [{ request: "GET /config" }] }]) {
      const { rules, said, stdout } = verify(site(files, { secrets: ["API_TOKEN"], flows }));
      expect([rules, said]).toEqual([
        ["secret-reached-browser"],
        expect.stringMatching(/API_TOKEN[\s\S]*GET \/config/),
      ]);
      expect(stdout).not.toMatch(/canary[0-9a-f]{8}/);
    }
    expect(verify(site({ "index.html": "<h1>Hi</h1>" }, { secrets: ["API_TOKEN"] })).code).toBe(0);
  },
);

browserTest("a masked element and an animation do not change a screenshot", () => {
  const html =
    '<style>@keyframes a { to { margin-left: 300px } } h1 { animation: a 1s infinite }</style><h1>Hi</h1><p id="now"></p><script>now.textContent = Math.random()</script>';
  const project = site(
    { "index.html": html },
    { flows: { home: [{ screenshot: { name: "top", mask: [{ css: "#now" }] } }] } },
  );
  expect([verify(project, "--approve").said, verify(project).said]).toEqual(["", ""]);
});

browserTest.each([
  'new EventSource("/events").onmessage = show',
  'fetch("/events").then((answer) => answer.body.getReader().read()).then(show)',
])("a secret in a stream that stays open is caught: %s", (script) => {
  const html = `<h1 id="title">Hi</h1><script>const show = () => { title.textContent = "Got it"; }; ${script}</script>`;
  expect(
    verify(
      site(
        { "index.html": html },
        { secrets: ["API_TOKEN"], flows: { reads: [{ see: "Got it" }] } },
      ),
    ).rules,
  ).toEqual(["secret-reached-browser"]);
});
