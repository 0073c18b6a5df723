import { expect, test } from "bun:test";
import fc from "fast-check";
import { isLoopback } from "../../src/gates/runtime/sources/addresses.ts";
import { framesIn } from "../../src/gates/runtime/sources/stack-frames.ts";
import { withoutValues } from "../../src/report/masker.ts";
import { shortened } from "../../src/report/plain.ts";
import { browserTest, edit, served, site, verify } from "../support/apps.ts";

const ROUTES = `{
  "/strict": (_, response) => html(response, '<script src="/late.js"></script>', { "content-security-policy": "default-src 'self'" }),
  "/late.js": (_, response) => response.end('setTimeout(() => document.body.append(document.createElement("h1").appendChild(new Text("Late")).parentNode), 500)'),
  "/framed": (_, response) => html(response, '<iframe src="/inner"></iframe><iframe hidden srcdoc="Unseen"></iframe><a href="/popup" target="_blank">More</a><a href="/boom" target="_blank">Boom</a>'),
  "/inner": (_, response) => html(response, "<p>In a frame</p>"),
  "/popup": (_, response) => html(response, "<p>In a popup</p>"),
  "/boom": (_, response) => response.writeHead(500).end("no"),
  "/loop": (_, response) => response.writeHead(302, { location: "/loop" }).end(),
  "/events": (_, response) => { response.writeHead(200, { "content-type": "text/event-stream" }).write("data: one\\n\\n"); setTimeout(() => response.write("data: two\\n\\n"), 400); },
  "/file": (_, response) => response.writeHead(200, { "content-disposition": "attachment", "content-type": "text/csv" }).end("a,b"),
  "/last": (_, response) => { response.end("ok"); setTimeout(() => { throw new Error("too late"); }, 100); },
}`;

browserTest("sound pages pass: a strict policy, frames, popups, streams and downloads", () => {
  const flows = {
    strict: [{ open: "/strict" }],
    framed: [
      { open: "/framed" },
      { see: "In a frame" },
      { notSee: "Unseen" },
      { click: "More" },
      { see: "In a popup" },
    ],
    stream: [
      { request: "GET /events" },
      { request: "GET /events", expect: { contains: "two" } },
      { open: "/events" },
    ],
    download: [{ open: "/file" }],
  };
  expect(verify(served(ROUTES, { flows }))).toMatchObject({ code: 0, said: "" });
});

browserTest.each([
  ["text in a frame", [{ open: "/framed" }, { notSee: "In a frame" }], /^step-failed .*is shown/],
  [
    "a popup's 500",
    [{ open: "/framed" }, { click: "Boom" }],
    /^request-failed .*GET \/boom answered 500/,
  ],
  ["an endless redirect", [{ request: "GET /loop" }], /^request-failed .*redirects without end/],
  [
    "a stream without the text",
    [{ request: "GET /events", expect: { contains: "three" } }],
    /^step-failed .*lacks the expected/,
  ],
  [
    "a crash after the last answer",
    [{ request: "GET /last" }],
    /^app-crashed serve.cjs:\d+ [\s\S]*too late/,
  ],
])("%s is caught", (_, steps, words) => {
  expect(verify(served(ROUTES, { flows: { steps } }))).toMatchObject({
    code: 1,
    said: expect.stringMatching(words),
  });
});

test("a crash is caught under a watcher that outlives it", () => {
  const project = served(ROUTES, {
    start: "node serve.cjs; sleep 100",
    flows: { steps: [{ request: "GET /last" }] },
  });
  expect(verify(project).said).toMatch(/^app-crashed .*stopped listening/);
});

browserTest("an overlay's text is told", () => {
  const overlay = `<h1>Hi</h1><vite-error-overlay><template shadowrootmode="open"><pre class="message">Cannot find ./gone</pre></template></vite-error-overlay>`;
  expect(verify(site({ "index.html": overlay })).said).toContain(
    "error overlay: Cannot find ./gone",
  );
});

browserTest("a failed step shows the errors that the page logged", () => {
  const project = site(
    { "index.html": '<h1>Hi</h1><script>console.error("no rows came")</script>' },
    { flows: { a: [{ see: "Rows" }] } },
  );
  const [finding] = verify(project).report.findings;
  expect([finding.rule, finding.detail]).toEqual([
    "step-failed",
    expect.stringContaining("no rows came"),
  ]);
});

browserTest.each(["", "worker.terminate();"])(
  "code that ran in a Web Worker counts as run: %s",
  (ending) => {
    const html = `<h1 id="title">Wait</h1><button onclick="worker.postMessage(1)">Go</button><script>const worker = new Worker("work.js"); worker.onmessage = ({ data }) => { if (data !== "Ready") { ${ending} } title.textContent = data; };</script>`;
    const project = site(
      { "index.html": html, "work.js": "" },
      { flows: { works: [{ see: "Ready" }, { click: "Go" }, { see: "Twice 2" }] } },
    );
    const work =
      'function twice(n) {\n  return "Twice " + n * 2;\n}\nfunction never() {\n  return 0;\n}\nonmessage = ({ data }) => postMessage(twice(data));\npostMessage("Ready");\n';
    const [twice, never] = verify(project.write({ "work.js": work })).app.functions;
    expect([twice, never]).toMatchObject([{ name: "twice", ran: true }, { name: "never" }]);
    // It is null where the worker started before the counting did.
    expect(never.ran).toBeOneOf([false, null]);
  },
);

browserTest(
  "only new overflow and new violations warn, and the report shows the page before and after",
  () => {
    const page =
      '<!doctype html><html lang="en"><title>Hi</title><h1>Hi</h1><img src="a.png" width="9" height="9"><p>Text</p></html>';
    const project = site({ "index.html": page });
    expect(verify(project).said).toBe("");
    const turn = project.turn();
    edit(project, "index.html", "<p>Text</p>", '<p style="width: 900px">Text</p><button></button>');
    const { code, said } = verify(project);
    expect([code, said.match(/^page-\S+/gm)]).toEqual([0, ["page-inaccessible", "page-overflows"]]);
    expect([/button-name/.test(said), /image-alt/.test(said)]).toEqual([true, false]);
    expect(project.read(".claude/notyet-evidence/report.html")).toMatch(
      /alt="before" src="data:image\/jpeg;base64,\/9j\/.*alt="after"/,
    );
    expect(verify(project).said).toBe("");
    expect(turn.stop().told).toContain("page-overflows");
  },
);

test.each([
  ["http://localhost:1@example.invalid/", false],
  ["http://127.0.0.1:80@example.invalid/", false],
  ["http://localhost.example.invalid/", false],
  ["file://localhost/etc", false],
  ["http://app.localhost:3000?x", true],
  ["ws://[::1]:1/", true],
  ["http://LOCALHOST/", true],
])("%s is on loopback: %p", (address, expected) => {
  expect(isLoopback(address)).toBe(expected);
});

test.each([
  ['  File "/a/outer.py", line 3, in f\n  File "/a/inner.py", line 9, in g', "/a/inner.py:9"],
  ["TypeError: /a/views/form.pug:7\n    at render (/a/routes.js:2:5)", "/a/views/form.pug:7"],
  ["    at Page (app/(shop)/page.tsx:73:20)", "app/(shop)/page.tsx:73"],
  [
    'In template <code>/a/t.html</code>, error at line <strong>4</strong>\nFile "/a/views.py", line 1',
    "/a/t.html:4",
  ],
])("the nearest frame of %j", (stack, expected) => {
  const [{ address, line }] = framesIn(stack);
  expect(`${address}:${line}`).toBe(expected);
});

test("wherever text is cut, no more than three characters of a secret are left", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z]{8,40}$/), fc.nat(60), (secret, length) => {
      expect(withoutValues(shortened(`123 ${secret} 456`, length + 2), [secret])).not.toMatch(
        /[a-z]{4}/,
      );
    }),
    { seed: 13 },
  );
});
