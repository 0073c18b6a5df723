import { expect, test } from "bun:test";
import { browserTest, edit, served, site, verify } from "../support/apps.ts";

const SESSIONS = `(() => {
  const live = new Set();
  let logins = 0;
  const session = (request) => /__Host-id=(\\w+)/.exec(request.headers.cookie)?.[1];
  const who = (request) => (live.has(session(request)) ? session(request).replace(/\\d/g, "") : "nobody");
  const cookie = (value, more = "") => ({ "set-cookie": "__Host-id=" + value + "; Secure; HttpOnly; Path=/" + more });
  return {
    "/login": (_, response) => html(response, '<form action="/enter"><input aria-label="Name" name="name"><input aria-label="Key" type="password" name="key"><button>Go</button></form>'),
    "/enter": (request, response) => {
      console.log(request.url);
      const id = /name=(\\w+)/.exec(request.url)[1] + ++logins;
      live.add(id);
      html(response, "<h1>Welcome</h1><script>localStorage.a = 'local'; sessionStorage.b = 'session'</script>", cookie(id));
    },
    "/logout": (request, response) => { live.delete(session(request)); html(response, "<h1>Bye</h1>", cookie("gone", "; Max-Age=0")); },
    "/me": (request, response) => html(response, "<h1>I am " + who(request) + "</h1><script>document.write('stored ' + localStorage.a + ' ' + sessionStorage.b + ', cookies [' + document.cookie + ']')</script>"),
    "/logins": (_, response) => response.end("logins=" + logins + "."),
    "/admin/set": (_, response) => response.writeHead(200, { "set-cookie": "area=admin; Path=/admin" }).end(),
    "/admin/echo": (request, response) => response.end("[" + (request.headers.cookie ?? "") + "]"),
    "/echo": (request, response) => response.end("[" + (request.headers.cookie ?? "") + "]"),
    "/token": (request, response) => response.end(JSON.stringify({ token: "tk-" + "9f8e7d6c5b4a", got: request.headers.authorization ?? "none" })),
    "/api": (request, response) => html(response, "<h1>" + (request.headers.authorization === "Bearer tk-" + "9f8e7d6c5b4a" ? "Allowed" : "Refused") + "</h1>" + request.headers.authorization),
  };
})()`;
const loginOf = (name) => [
  { open: "/login" },
  { fill: { label: "Name", with: name } },
  { fill: { label: "Key", with: `hunter of ${name}` } },
  { click: "Go" },
];
const logins = { ada: loginOf("ada"), bob: loginOf("bob") };
const answers = (path, contains) => ({ request: `GET ${path}`, expect: { contains } });

browserTest(
  "a login runs once, and its cookies and storage serve pages and requests in every flow",
  () => {
    const flows = {
      page: [
        { as: "ada" },
        { open: "/me" },
        { see: "I am ada" },
        { see: "stored local session, cookies []" },
      ],
      request: [{ as: "ada" }, answers("/me", "I am ada")],
      switches: [
        { as: "ada" },
        { open: "/me" },
        { as: "bob" },
        { see: "I am bob" },
        { as: "anonymous" },
        { see: "I am nobody" },
        { see: "stored undefined undefined" },
      ],
      counts: [answers("/me", "I am nobody"), answers("/logins", "logins=2.")],
    };
    expect(verify(served(SESSIONS, { logins, flows }))).toMatchObject({ code: 0, said: "" });
  },
);

browserTest(
  "a logout carries between the page and its requests, and does not reach the next flow",
  () => {
    const flows = {
      byRequest: [
        { as: "ada" },
        { open: "/me" },
        { request: "GET /logout" },
        { open: "/echo" },
        { see: "[]" },
      ],
      byPage: [
        { as: "ada" },
        answers("/me", "I am ada"),
        { open: "/logout" },
        answers("/echo", "[]"),
      ],
      next: [{ as: "ada" }, answers("/me", "I am ada")],
      httpOnly: [
        { open: "/" },
        { request: "GET /enter?name=eve" },
        { open: "/me" },
        { see: "I am eve" },
        { see: "cookies []" },
      ],
    };
    expect(verify(served(SESSIONS, { logins, flows })).said).toBe("");
  },
);

test("requests keep to a cookie's path and age with no browser", () => {
  const steps = [
    { request: "GET /admin/set" },
    answers("/admin/echo", "[area=admin]"),
    answers("/echo", "[]"),
    { request: "GET /enter?name=eve" },
    answers("/me", "I am eve"),
    { request: "GET /logout" },
    answers("/echo", "[]"),
  ];
  expect(verify(served(SESSIONS, { flows: { steps } })).said).toBe("");
});

const TOKEN = {
  request: "POST /token",
  json: { password: "hunter of tokens" },
  save: { token: "token" },
};
const BEARER = { Authorization: "Bearer {token}" };
browserTest.each([
  ["its own headers", { ...TOKEN, headers: BEARER, expect: { json: { got: "none" } } }],
  ["a headers step", [TOKEN, { headers: BEARER }]],
])("a login can be a request with %s, and its token is never shown", (_, api) => {
  const flows = {
    allowed: [
      { as: "api" },
      answers("/api", "Allowed"),
      { open: "/api" },
      { see: "Allowed" },
      { as: "anonymous" },
      answers("/api", "Refused"),
    ],
    fails: [{ as: "api" }, answers("/api", "something else")],
  };
  const { rules, stdout, said } = verify(served(SESSIONS, { logins: { api }, flows }));
  expect([rules, said]).toEqual([["step-failed"], expect.stringContaining('flow "fails"')]);
  expect(stdout).not.toContain("9f8e7d6c");
});

browserTest("a login that fails is one finding, and its password is in no report", () => {
  const failing = { ada: [...loginOf("ada").slice(0, 3), { see: "never" }] };
  const project = served(SESSIONS, {
    logins: failing,
    flows: { a: [{ as: "ada" }, { open: "/me" }], b: [{ as: "ada" }] },
  });
  const { said, rules, stdout, app } = verify(project);
  expect([rules, said]).toEqual([
    ["step-failed"],
    expect.stringContaining('flow "login ada", step 4'),
  ]);
  expect(app.flows.map(({ status }) => status)).toEqual(["failed", "skipped", "skipped"]);
  expect(stdout + project.read(".claude/notyet-evidence/report.html")).not.toContain("hunter");
});

test.each([
  [{ logins, flows: { a: [{ as: "eve" }] } }, "`as` must name a login of web: ada, bob, anonymous"],
  [{ logins: { ada: [{ as: "anonymous" }] } }, "a login cannot hold an `as` step"],
  [{ logins: { anonymous: [{ open: "/" }] } }, "stands for nobody"],
])("a wrong use of logins is named with its line", (app, message) => {
  const { code, stderr } = site({}, app).run(["verify"]);
  expect([code, stderr]).toEqual([3, expect.stringMatching(/notyet.yaml:\d+: /)]);
  expect(stderr).toContain(message);
});

const GUARDED = {
  "index.html": "<h1>Home</h1>",
  "login.html":
    '<input type="password" aria-label="Key"><button onclick="localStorage.user = 1; location = \'/\'">Go</button>',
  "private.html":
    '<script>if (!localStorage.user) location = "/login.html"; else document.write("<h1>Mine</h1>")</script>',
};

browserTest(
  "a page that leads to a login form is not visited, and the stop does not say verified",
  () => {
    const project = site(GUARDED);
    const turn = project.turn();
    edit(project, "private.html", "Mine", "All mine");
    expect(turn.stop().told).toMatch(
      /no page of the change was reached.*\/private.html, since the browser landed on a login form/,
    );
    project.write({
      ".claude/notyet.yaml": `${project.read(".claude/notyet.yaml")}    logins: { ada: [{ open: /login.html }, { click: Go }] }\n`,
    });
    expect(verify(project).app.pages).toEqual([{ route: "/private.html", visited: true }]);
  },
);
