import { expect } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { stringify } from "yaml";
import { freePort, listeningHost } from "../../src/system/processes/ports.ts";
import { supervise } from "../../src/system/processes/supervise.ts";
import {
  browserTest,
  edit,
  linkPackages,
  testWith,
  verify,
  withPackages,
} from "../support/apps.ts";
import { execute, Project } from "../support/project.ts";

const VITE = "node node_modules/vite/bin/vite.js";
const built = (flags = "--sourcemap") => ({
  build: `${VITE} build ${flags}`,
  start: `${VITE} preview --port {port} --strictPort`,
  stepTimeout: 2,
});
const viteApp = (main, files = {}, app = built()) =>
  withPackages(
    {
      "index.html": '<div id="root"></div><script type="module" src="/main.jsx"></script>',
      "main.jsx": main,
      ...files,
    },
    { web: app },
  );

const ROUTER = `import { createRoot } from "react-dom/client";
import { createBrowserRouter, Navigate, RouterProvider } from "react-router";
import { Reports, loadReports } from "./reports.jsx";
const Guard = ({ children }) => (localStorage.user ? children : <Navigate to="/login" />);
const signIn = () => { localStorage.user = "ada"; location = "/"; };
const router = createBrowserRouter([
  { path: "/", element: <h1>Home</h1> },
  { path: "/login", element: <p><input type="password" /><button onClick={signIn}>Go</button></p> },
  { path: "/reports", loader: loadReports, element: <Guard><Reports /></Guard>, errorElement: <p>Something went wrong!</p> },
]);
createRoot(document.getElementById("root")).render(<RouterProvider router={router} />);
`;
const REPORTS = `export function loadReports() {
  return localStorage.user ? [].length : null;
}
export function Reports({ rows = [] }) {
  return <h1>Reports: {rows.length}</h1>;
}
`;
const routerApp = () =>
  viteApp(
    ROUTER,
    {
      "reports.jsx": REPORTS,
      "package.json": '{ "dependencies": { "react": "19", "react-router": "7" } }',
    },
    { ...built(), logins: { ada: [{ open: "/login" }, { click: "Go" }] } },
  );

browserTest.each([
  ["a component", "rows.length", "rows[0].length", 5],
  ["a loader", "[].length", "[][0].length", 2],
])("React Router: an error of %s behind the login blocks at its line", (_, old, fresh, line) => {
  const project = routerApp();
  const turn = project.turn();
  edit(project, "reports.jsx", old, fresh);
  expect(turn.stop().found).toEqual([`page-error reports.jsx:${line}`]);
});

browserTest("a caught error that the baseline had too only warns, with no earlier run", () => {
  const project = edit(routerApp(), "reports.jsx", "rows.length", "rows[0].length").commit();
  const turn = project.turn();
  edit(project, "reports.jsx", "Reports: ", "All reports: ");
  expect(turn.stop()).toMatchObject({
    ending: "told",
    told: expect.stringContaining("as before this turn"),
  });
  turn.prompt();
  edit(project, "reports.jsx", "rows[0].length", "rows[0].size");
  expect(turn.stop().found).toEqual(["page-error reports.jsx:5"]);
});

const SILENT_BOUNDARY = `import { Component } from "react";
import { createRoot } from "react-dom/client";
class Boundary extends Component {
  state = {};
  static getDerivedStateFromError() { return { hasError: true }; }
  render() { return this.state.hasError ? <p>Sorry</p> : this.props.children; }
}
const List = ({ rows }) => <p>{rows.length} rows</p>;
createRoot(document.getElementById("root"), { onCaughtError() {} }).render(<Boundary><List /></Boundary>);
`;

browserTest(
  "React: a boundary that keeps and logs nothing is seen, in one finding with the step that failed",
  () => {
    const { rules, said } = verify(
      viteApp(SILENT_BOUNDARY, { "a.flow.yaml": "- open: /\n- see: 3 rows" }),
    );
    expect([rules, said]).toEqual([
      ["page-error"],
      expect.stringMatching(/^page-error main.jsx:8 [\s\S]*"3 rows" is not shown/),
    ]);
  },
);

const vueApp = (handler, line) => `import { createApp, h } from "vue";
const List = { render: () => {
  ${line}
} };
const app = createApp({ render: () => h("main", ["Shop", h(List)]) });
${handler}
app.mount("#root");
`;
const THROWS = 'return h("p", window.rows.length);';

browserTest.each([
  ["its default handler", "", "--sourcemap", /^page-error main.jsx:3 .*caught TypeError/],
  [
    "a silent handler, minified with no map",
    "app.config.errorHandler = () => {};",
    "",
    /^page-error .*caught TypeError/,
  ],
])("Vue: an error is seen in %s", (_, handler, flags, words) => {
  const { rules, said } = verify(
    viteApp(
      vueApp(handler, THROWS),
      { "package.json": '{ "dependencies": { "vue": "3" } }' },
      built(flags),
    ),
  );
  expect([rules, said]).toEqual([["page-error"], expect.stringMatching(words)]);
});

browserTest("Vue: an error that the app catches and logs itself only warns", () => {
  const main = vueApp(
    "",
    `try { ${THROWS} } catch (error) { console.error(error); return h("p", "none"); }`,
  );
  expect(
    verify(viteApp(main, { "package.json": '{ "dependencies": { "vue": "3" } }' })),
  ).toMatchObject({
    code: 0,
    rules: ["page-error"],
  });
});

browserTest("Svelte: an error in a boundary is seen", () => {
  const files = {
    "vite.config.mjs": `import { compile } from "svelte/compiler";
export default { plugins: [{ name: "svelte", transform: (code, filename) => (filename.endsWith(".svelte") ? compile(code, { filename }).js : null) }] };`,
    "List.svelte":
      "<script>\n  let { rows } = $props();\n  const count = rows.length;\n</script>\n<p>{count}</p>",
    "App.svelte":
      '<script>import List from "./List.svelte";</script>\n<svelte:boundary><List />{#snippet failed()}Sorry{/snippet}</svelte:boundary>',
  };
  const main =
    'import { mount } from "svelte";\nimport App from "./App.svelte";\nmount(App, { target: document.body });';
  expect(verify(viteApp(main, files)).said).toMatch(/^page-error List.svelte:3 .*caught TypeError/);
});

const stamps = (project, folder) =>
  readdirSync(project.path(folder), { recursive: true }).map((name) => [
    name,
    statSync(project.path(`${folder}/${name}`)).mtimeMs,
  ]);

async function besideOwnServer(project, line, use) {
  const port = await freePort();
  const env = { CI: "true", NEXT_TELEMETRY_DISABLED: "1" };
  const server = supervise({
    script: line.replace("{port}", port),
    cwd: project.root,
    env,
    onOutput() {},
  });
  try {
    for (let waited = 0; waited < 600 && !(await listeningHost(port)); waited++)
      await Bun.sleep(100);
    await use(async () => (await fetch(`http://localhost:${port}/`)).status);
  } finally {
    await server.end();
  }
}

browserTest(
  "beside the user's own Vite the app is verified, and their build stays as it was",
  async () => {
    const project = routerApp();
    verify(project);
    const before = stamps(project, "dist");
    await besideOwnServer(project, built().start, async (status) => {
      expect(verify(edit(project, "reports.jsx", "rows.length", "rows[0].length")).said).toMatch(
        /^page-error reports.jsx:5 /,
      );
      expect([await status(), stamps(project, "dist")]).toEqual([200, before]);
    });
  },
);

browserTest("a canary stays out of the project's build output", () => {
  const project = viteApp(
    "document.body.append(import.meta.env.VITE_KEY);",
    {},
    { ...built(), secrets: ["VITE_KEY"] },
  );
  expect([verify(project).rules, project.has("dist")]).toEqual([["secret-reached-browser"], false]);
});

const NEXT = {
  "package.json": '{ "dependencies": { "next": "16", "react": "19" } }',
  ".gitignore": "node_modules\n.next\nnext-env.d.ts\nAGENTS.md\nCLAUDE.md\n",
  "app/layout.jsx":
    'export default ({ children }) => <html lang="en"><body>{children}</body></html>;',
  "app/page.jsx": "export default () => <h1>Home</h1>;",
  "app/error.jsx": '"use client";\nexport default () => <p>Something went wrong!</p>;',
  "app/session/route.js":
    'export const POST = () => new Response("{}", { headers: { "set-cookie": "user=ada; Path=/" } });',
  "app/orders/page.jsx": `import { cookies } from "next/headers";
import { redirect } from "next/navigation";
export default async function Orders() {
  const user = (await cookies()).get("user");
  if (!user) redirect("/");
  return <h1>Orders of {user.value}</h1>;
}
`,
};

browserTest(
  "Next.js: beside the user's own server, a sound change passes and a fault behind the login blocks",
  async () => {
    const start = "node node_modules/next/dist/bin/next dev --port {port} --hostname 127.0.0.1";
    const web = {
      start,
      env: { NEXT_TELEMETRY_DISABLED: 1 },
      logins: { ada: { request: "POST /session" } },
    };
    const project = Project.create({
      ...NEXT,
      ".claude/notyet.yaml": stringify({ apps: { web } }),
    });
    linkPackages(project);
    await besideOwnServer(project, start, async (status) => {
      expect(await status()).toBe(200);
      const sound = verify(edit(project, "app/orders/page.jsx", "Orders of", "All orders of"));
      expect([sound.said, sound.app.coverage]).toEqual([
        "",
        "1 of 1 changed function ran in the app",
      ]);
      edit(project, "app/orders/page.jsx", "  return", "  user.account.load();\n  return");
      edit(project, "app/orders/page.jsx", "All orders of", "Orders of");
      const { rules, said } = verify(project);
      expect([rules, said]).toEqual([
        ["page-error"],
        expect.stringMatching(/^page-error app\/orders\/page.jsx:6 /),
      ]);
      expect(await status()).toBe(200);
    });
  },
  300_000,
);

const PYTHON = ["python3", "/usr/bin/python3"].find(
  (python) => execute([python, "-c", "import django"]).code === 0,
);
const DJANGO = {
  ".gitignore": "__pycache__\n",
  "manage.py": `import os, sys
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
execute_from_command_line(sys.argv)
`,
  "shop/__init__.py": "",
  "shop/settings.py": `import os
SECRET_KEY = os.environ["NOTYET_DIR"]
DEBUG = True
ROOT_URLCONF = "shop.urls"
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "shop"]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["DB"]}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
`,
  "shop/urls.py": `from django.contrib.auth.views import LoginView
from django.urls import path
from . import views
urlpatterns = [path("", views.home), path("orders/", views.orders), path("login/", LoginView.as_view(template_name="login.html"))]
`,
  "shop/views.py": `from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render

def home(request):
    return HttpResponse("<h1>Home</h1>")

@login_required
def orders(request):
    return render(request, "orders.html", {"name": request.user.username})

def refund(order):
    return order
`,
  "shop/templates/login.html":
    '<form method="post">{% csrf_token %}{{ form }}<button>Go</button></form>',
  "shop/templates/orders.html": "<h1>Orders</h1>\n<p>{{ name }}</p>\n",
};

function djangoApp() {
  const seed =
    "from django.contrib.auth.models import User; User.objects.create_user('ada', password='open sesame')";
  const web = {
    setup: `${PYTHON} manage.py migrate && ${PYTHON} manage.py shell -c "${seed}"`,
    start: `${PYTHON} manage.py runserver 127.0.0.1:{port} --noreload`,
    env: { DB: "{dir}/shop.db" },
    logins: {
      ada: [
        { open: "/login/" },
        { fill: { label: "Username", with: "ada" } },
        { fill: { label: "Password", with: "open sesame" } },
        { click: "Go" },
      ],
    },
  };
  return Project.create({ ...DJANGO, ".claude/notyet.yaml": stringify({ apps: { web } }) });
}

testWith(PYTHON).each([
  ["a view", "shop/views.py", "user.username", "user.nickname", 10],
  ["a template", "shop/templates/orders.html", "{{ name }}", "{% url 'gone' %}", 2],
])("Django: a fault in %s behind the login blocks at its line", (_, file, old, fresh, line) => {
  const project = djangoApp();
  const turn = project.turn();
  edit(project, file, old, fresh);
  expect(turn.stop().found).toEqual([`request-failed ${file}:${line}`]);
});

testWith(PYTHON)(
  "Django: the changed Python functions that ran are told from those that did not",
  () => {
    const project = edit(
      edit(djangoApp(), "shop/views.py", "username", "username.title()"),
      "shop/views.py",
      "return order",
      "return -order",
    );
    expect(verify(project).app.coverage).toBe(
      "1 of 2 changed functions ran in the app; `refund` in shop/views.py:12 did not",
    );
  },
);
