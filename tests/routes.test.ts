import { expect, test } from "bun:test";
import fc from "fast-check";
import * as v from "valibot";
import { App } from "../src/config/flows.ts";
import { pagesOfChange } from "../src/gates/runtime/pages.ts";
import { Tree } from "../src/graph/tree.ts";
import { Store } from "../src/system/storage/store.ts";
import { scratchFolder } from "./support/scratch.ts";

const needing = (...names) =>
  JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "1"])) });
const empty = (folder, names) => Object.fromEntries(names.map((name) => [`${folder}/${name}`, ""]));

/** `edit` is a file, or `file@word` where the change wrote that word. */
async function pagesOf(files, edit, app = {}) {
  const [file, word] = edit.split("@");
  const ids = new Map(Object.entries(files).map(([path, text]) => [path, `${Bun.hash(text)}`]));
  const tree = new Tree("/nowhere", ids, (path) => ({ kind: "text", text: files[path] }));
  const before = word
    ? { kind: "text", text: files[file].replace(word, "before") }
    : { kind: "absent" };
  const change = { references: [(paths) => new Map(paths.map((path) => [path, before]))] };
  const settings = v.parse(App, { params: { id: "7" }, ...app });
  return pagesOfChange(settings, [file], tree, new Store(scratchFolder()), change);
}

const shown = (pages) => pages.map(({ route, path }) => path ?? `not ${route}`).sort();

/** Each case also runs with a BOM and CRLF, and in a folder with an odd name. */
function cases(name, files, expectations) {
  const entries = Object.entries(files);
  const windows = (path, text) =>
    path.endsWith(".json") ? text : `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const odd = Object.fromEntries(
    entries.map(([path, text]) => [`wéb app/${path}`, windows(path, text)]),
  );
  test.each(Object.entries(expectations))(`${name}: %s`, async (edit, expected) => {
    expect(shown(await pagesOf(files, edit))).toEqual(expected);
    expect(shown(await pagesOf(odd, `wéb app/${edit}`, { cwd: "wéb app" }))).toEqual(expected);
  });
}

cases(
  "Remix's flat routes",
  {
    "package.json": needing("@remix-run/react"),
    ...empty("app", ["root.tsx", "card.tsx"]),
    ...empty("app/routes", [
      "_index.tsx",
      "notes.tsx",
      "notes.$id.tsx",
      "notes_.new.tsx",
      "_auth.tsx",
      "_auth.login.tsx",
    ]),
    ...empty("app/routes", ["($lang).about.tsx", "robots[.]txt.ts", "shop/item.tsx"]),
    "app/routes/shop/route.tsx": 'import "./item";',
    "app/routes/vote.ts": 'import "../card";\nexport async function action() {}',
    "app/routes/logout.ts": 'import "../card";\nexport async function loader() {}',
  },
  {
    "app/routes/notes.tsx": ["/notes", "/notes/7"],
    "app/routes/notes_.new.tsx": ["/notes/new"],
    "app/routes/_auth.tsx": ["/login"],
    "app/routes/_index.tsx": ["/"],
    "app/routes/($lang).about.tsx": ["/about"],
    "app/routes/robots[.]txt.ts": ["/robots.txt"],
    "app/routes/shop/item.tsx": ["/shop"],
    "app/card.tsx": ["not /logout", "not /vote"],
  },
);

cases(
  "remix-flat-routes",
  {
    "package.json": needing("@remix-run/react", "remix-flat-routes"),
    "app/root.tsx": "",
    ...empty("app/routes", [
      "_site+/index.tsx",
      "users+/_layout.tsx",
      "users+/$id_+/notes.tsx",
      "users+/__form.tsx",
    ]),
  },
  {
    "app/root.tsx": ["/", "/users", "/users/7/notes"],
    "app/routes/users+/_layout.tsx": ["/users", "/users/7/notes"],
  },
);

cases(
  "react-router-auto-routes",
  {
    "package.json": needing("@react-router/dev", "react-router-auto-routes"),
    "app/root.tsx": "",
    "app/routes.ts":
      'import { autoRoutes } from "react-router-auto-routes";\nexport default autoRoutes() satisfies Config;',
    ...empty("app/routes", [
      "_site/index.tsx",
      "me/_layout.tsx",
      "me/$name.tsx",
      "me/key_.new.tsx",
    ]),
    ...empty("app/routes", ["me/+parts/form.tsx", "me/key.server.ts"]),
  },
  { "app/root.tsx": ["/", "/me", "/me/key/new", "not /me/:name"] },
);

cases(
  "routes.ts",
  {
    "package.json": needing("@react-router/dev"),
    ...empty("app", [
      "root.tsx",
      "home.tsx",
      "frame.tsx",
      "list.tsx",
      "one.tsx",
      "routes/extra.tsx",
    ]),
    "app/routes.ts": `import { index, layout, prefix, route as at } from "@react-router/dev/routes";
export default [
  index("home.tsx"),
  layout("./frame.tsx", [...prefix("shows", [index("list.tsx"), at(":id", "one.tsx")])]),
  at("start", "home.tsx", { id: "again" }),
  ...(await flatRoutes()),
];`,
  },
  {
    "app/frame.tsx": ["/shows", "/shows/7"],
    "app/home.tsx": ["/", "/start"],
    "app/routes.ts@start": ["/start"],
    "app/routes/extra.tsx": ["/extra"],
  },
);

cases(
  "TanStack's files",
  {
    "package.json": needing("@tanstack/react-router"),
    ...empty("src/routes", [
      "__root.tsx",
      "index.tsx",
      "_in.tsx",
      "_in/me.lazy.tsx",
      "-parts/a.tsx",
    ]),
    ...empty("src/routes", ["(blog)/posts/route.tsx", "(blog)/posts/$id.tsx"]),
  },
  { "src/routes/__root.tsx": ["/", "/me", "/posts", "/posts/7"], "src/routes/_in.tsx": ["/me"] },
);

cases(
  "TanStack's code",
  {
    "package.json": needing("@tanstack/react-router"),
    ...empty("src", ["post.tsx", "frame.tsx"]),
    "src/router.tsx": `import Post from "./post";
import { Frame } from "./frame";
const root = createRootRoute({ component: Frame });
const posts = createRoute({ getParentRoute: () => root, path: "posts", component: () => <p>all</p> });
const post = createRoute({ getParentRoute: () => posts, path: "$id", component: Post });`,
  },
  { "src/post.tsx": ["/posts/7"], "src/frame.tsx": ["/posts", "/posts/7"] },
);

cases(
  "React Router's objects",
  {
    "package.json": needing("react-router"),
    "index.html": '<script type="module" src="/src/main.tsx"></script>',
    ...empty("src", ["frame.tsx", "talk.tsx", "home.tsx", "theme.ts", "users.tsx"]),
    "src/main.tsx": 'import "./router";\nimport "./theme";',
    "src/paths.ts":
      'const base = "/app";\nexport const paths = { app: { path: base }, talk: { path: `talks/:id` } } as const;',
    "src/admin.ts": 'export default [{ path: "users", lazy: () => import("./users") }];',
    "src/router.tsx": `import { paths } from "./paths";
import admin from "./admin";
import { Frame } from "./frame";
const Home = lazy(() => import("./home"));
export const make = () => createBrowserRouter([
  { path: paths.app.path, element: <Frame />, children: [
    { index: true, element: <Home /> },
    { path: paths.talk.path, lazy: () => import("./talk").then(convert) },
    { path: "admin", element: <Outlet />, children: [...admin] },
  ] },
]);`,
  },
  {
    "src/talk.tsx": ["/app/talks/7"],
    "src/home.tsx": ["/app"],
    "src/users.tsx": ["/app/admin/users"],
    "src/frame.tsx": ["/app", "/app/admin/users", "/app/talks/7"],
    "src/theme.ts": ["/"],
  },
);

cases(
  "React Router's elements",
  {
    "package.json": needing("react-router-dom"),
    ...empty("src", ["user.jsx"]),
    "src/admin.jsx": `import User from "./user";
export default () => <Routes><Route path="users/:id" element={<User />} /></Routes>;`,
    "src/app.jsx": `import Admin from "./admin";
function About() { return <p>words</p>; }
export default () => <HashRouter><Routes>
  <Route element={<main />}>{on && <Route path="/about" element={<About />} />}</Route>
  <><Route path="admin/*" element={<Admin />} /></>
</Routes></HashRouter>;`,
  },
  { "src/app.jsx@words": ["/#/about"], "src/user.jsx": ["/#/admin/users/7", "not /#/admin/*"] },
);

cases(
  "Vue Router",
  {
    "package.json": needing("vue-router"),
    ...empty("src", ["User.vue", "Posts.vue"]),
    "src/routes.js": `import User from "./User.vue";
export const routes = [{ path: "/u/:id(\\\\d+)", component: User, children: [
  { path: "posts/:page?", component: () => import("./Posts.vue") }, { path: "old", redirect: "/" },
] }];`,
    "src/router.js":
      'import { routes } from "./routes";\nexport default createRouter({ history: createWebHistory("/v"), routes });',
  },
  { "src/Posts.vue": ["/v/u/7/posts"], "src/User.vue": ["/v/u/7", "/v/u/7/posts"] },
);

cases(
  "Express",
  {
    "package.json": needing("express"),
    "server.js": `const express = require("express");
const app = express();
app.use("/api", require("./api"));
require("./pages")(app);
app.get("env");
cache.get("/key", fallback);`,
    "api.js": `const router = require("express").Router();
const { guard } = require("./guard");
router.use(guard);
router.route("/items/:id").get((req, res) => res.json("item")).delete((req, res) => res.json("gone"));
router.get(["/a", "/b"], (req, res) => res.json("letters"));
module.exports = router;`,
    "guard.js": "exports.guard = (req, res, next) => next();",
    "lost.js":
      'const router = require("express").Router();\nrouter.get("/lost", (req, res) => res.end());',
    "pages.js": `const notes = require("./notes");
module.exports = function (site) {
  site.get("/notes", notes.list);
  site.get("/notes/:id", notes.show);
  site.get("/notes/:id/bin", notes.destroy);
  site.get("/sign-out", notes.list);
  site.post("/notes", notes.save);
};`,
    "notes.js": `const LIMIT = 25;
function title() { return "heading"; }
exports.list = (req, res) => res.render("notes", { limit: LIMIT });
exports.show = wrap(async (req, res) => res.render("notes/show", { title: title() }));
exports.destroy = (req, res) => res.end("binned");`,
    "views/notes/index.ejs": "<%- include('../parts/top') %>",
    "views/notes/show.pug": "extends ../frame\n",
    "views/frame.pug": "html\n  include parts/foot\n  script(src='/js/a.js')",
    ...empty("views/parts", ["top.ejs", "foot.pug"]),
    "public/js/a.js": "",
  },
  {
    'api.js@item"': ["/api/items/7"],
    "api.js@letters": ["/api/a", "/api/b"],
    "guard.js": ["/api/a", "/api/b", "/api/items/7"],
    "lost.js": ["not /…/lost"],
    "notes.js@heading": ["/notes/7"],
    "notes.js@25": ["/notes", "not /sign-out"],
    "notes.js@binned": ["not /notes/:id/bin"],
    "views/parts/top.ejs": ["/notes", "not /sign-out"],
    "views/parts/foot.pug": ["/notes/7"],
    "public/js/a.js": ["/notes/7"],
  },
);

cases(
  "Express with classes and factories",
  {
    "package.json": needing("express"),
    "app.ts": `import express from "express";
import { makeRouter } from "./routes";
const PREFIX = "/v1";
express().use(\`\${PREFIX}/users\`, makeRouter());`,
    "routes/index.ts": 'export * from "./users";',
    "routes/users.ts": `import { Router } from "express";
import { Users } from "../users";
export function makeRouter() {
  const users = new Users();
  const r = Router();
  r.get("/", users.list.bind(users));
  r.get("/:id", users.show);
  return r;
}`,
    "users.ts": `export class Users {
  list(req, res) { res.json(this.load()); }
  show = (req, res) => res.json("single");
  load() { return "rows"; }
}`,
  },
  { "users.ts@single": ["/v1/users/7"], "users.ts@rows": ["/v1/users"] },
);

cases(
  "Fastify",
  {
    "package.json": needing("fastify", "@fastify/autoload"),
    "app.js": `import Fastify from "fastify";
const app = Fastify();
app.register(import("./users.js"), { prefix: "/users" });`,
    "users.js": `export default async function (f) {
  f.get("/:id", { schema }, async (req, reply) => reply.view("user.hbs"));
  f.route({ method: ["GET"], url: "/", handler: () => "everyone" });
  f.route({ method: "POST", url: "/new", handler: () => "made" });
}`,
    "routes/shop/index.js":
      'export default async function (fastify) { fastify.get("/cart", () => 1); }',
    "views/user.hbs": "{{> badge}}",
    ...empty("views", ["partials/badge.hbs", "layouts/main.hbs"]),
  },
  {
    "users.js": ["/users", "/users/7"],
    "users.js@everyone": ["/users"],
    "views/partials/badge.hbs": ["/users/7"],
    "views/layouts/main.hbs": ["/users/7"],
    "routes/shop/index.js": ["/shop/cart"],
  },
);

cases(
  "Hono",
  {
    "package.json": needing("hono"),
    "app.ts": `import { Hono } from "hono";
import books from "./books";
const app = new Hono().basePath("/api");
app.route("/books", books);`,
    "books.tsx": `import { Hono } from "hono";
import { Book } from "./book";
export default new Hono().get("/", (c) => c.json("shelf")).get("/:id{[0-9]+}", (c) => c.html(<Book />));`,
    "book.tsx": "export const Book = () => <p />;",
  },
  { "books.tsx@shelf": ["/api/books"], "book.tsx": ["/api/books/7"] },
);

cases(
  "Django",
  {
    ...empty("shop", ["__init__.py", "static/shop.js", "templatetags/money.py"]),
    "config/settings.py": 'ROOT_URLCONF = "config.urls"',
    "config/urls.py": `from django.urls import include, path
urlpatterns = [path("admin/", admin.site.urls), path("shop/", include("shop.urls"))]
urlpatterns.append(path("accounts/", include("django.contrib.auth.urls")))
urlpatterns += [path("about/", TemplateView.as_view(template_name="about.html"))]`,
    "shop/urls.py": `from . import views
from .views import Items
router = DefaultRouter()
router.register(r"orders", views.Orders)
extra = [path("pay/", views.pay), path("delete/", views.detail), path("hook/", views.Hook.as_view())]
urlpatterns = [
    path("", login_required(Items.as_view())),
    re_path(r"^item/(?P<id>\\d+)/$", views.detail),
    re_path(r"^(a|b)/$", views.either),
    path("<int:id>/", include(extra)),
    path("api/", include(router.urls)),
]`,
    "shop/models.py": `class Item(Model):
    size = Field(default="small")
    def price(self):
        return "cents"
`,
    "shop/views.py": `from .models import Item
def label():
    return "tag"
def detail(request, id):
    return render(request, "shop/detail.html", {"label": label(), "price": Item.objects.get().price()})
def either(request):
    return "letter"
@require_POST
def pay(request, id):
    return "paid"
class Hook(View):
    def post(self, request):
        return "hooked"
class Items(ListView):
    model = Item
class Orders(ModelViewSet):
    ordering = "date"
`,
    "templates/base.html": "{% load money %}<script src=\"{% static 'shop.js' %}\"></script>",
    "templates/about.html": '{% extends "base.html" %}',
    "shop/templates/shop/detail.html": "",
    "templates/registration/login.html": "",
    "shop/templates/shop/item_list.html": "{% include 'shop/row.html' %}",
    "shop/templates/shop/row.html": "",
  },
  {
    "shop/views.py@tag": ["/shop/item/7/", "not /shop/<int:id>/delete/"],
    "shop/views.py@paid": ["not /shop/<int:id>/pay/"],
    "shop/views.py@hooked": ["not /shop/<int:id>/hook/"],
    "shop/views.py@letter": ["not /shop/(a|b)/"],
    "shop/views.py@date": ["/shop/api/orders/", "not /shop/api/orders/<pk>/"],
    "shop/models.py@small": ["/shop/", "/shop/item/7/", "not /shop/<int:id>/delete/"],
    "shop/models.py@cents": ["/shop/item/7/", "not /shop/<int:id>/delete/"],
    "shop/templates/shop/row.html": ["/shop/"],
    "templates/base.html": ["/about/"],
    "templates/registration/login.html": ["/accounts/login/"],
    "shop/static/shop.js": ["/about/"],
    "shop/templatetags/money.py": ["/about/"],
  },
);

cases(
  "Flask",
  {
    "blog/__init__.py": `def create_app():
    app = Flask(__name__)
    from blog.posts import bp as posts
    app.register_blueprint(posts, url_prefix="/posts")
    @app.get("/")
    def home():
        return "welcome"
    return app
`,
    "blog/posts/__init__.py":
      'bp = Blueprint("posts", __name__, url_prefix="/unused")\nfrom blog.posts import routes',
    "blog/posts/routes.py": `from blog.posts import bp
@bp.route("/")
@bp.route("/<int:id>", methods=["GET", "POST"])
def show(id=None):
    return render_template("post.html")
@bp.route("/like", methods=["POST"])
def like():
    return render_template("post.html")
class Feed(MethodView):
    def get(self):
        return "atom"
bp.add_url_rule("/feed", view_func=Feed.as_view("feed"))
`,
    "blog/templates/post.html": "",
  },
  {
    "blog/templates/post.html": ["/posts/", "/posts/7"],
    "blog/posts/routes.py@atom": ["/posts/feed"],
    "blog/__init__.py@welcome": ["/"],
  },
);

cases(
  "FastAPI",
  {
    "app/__init__.py": "",
    "app/config.py": 'class Settings:\n    API: str = "/v1"\nsettings = Settings()',
    "app/main.py": `from app import items
from app.config import settings
app = FastAPI()
app.include_router(items.router, prefix=settings.API)`,
    "app/deps.py": 'def user():\n    return "ada"\nUser = Annotated[str, Depends(user)]',
    "app/items.py": `from .deps import User
router = APIRouter(prefix="/items")
@router.get("")
async def mine(who: User, limit: int = 5): ...
@router.get("/{id}")
def one(id: int): ...
@router.get("/find")
def find(id: int): ...
@router.get("/search")
def search(words: str): ...
@router.post("/new")
def new(who: User): ...
`,
  },
  {
    "app/deps.py@ada": ["/v1/items"],
    "app/items.py": ["/v1/items", "/v1/items/7", "/v1/items/find?id=7", "not /v1/items/search"],
  },
);

const server = (lines) => ({
  "package.json": needing("express"),
  "app.js": ['const app = require("express")();', ...lines].join("\n"),
});

test("a page names the line that declares it, and the cause for which it is not opened", async () => {
  const pages = await pagesOf(
    server(['app.get("/a", f);', 'app.get("/u/:name", f);', 'app.get("/logOut", f);']),
    "app.js",
  );
  expect(pages).toEqual([
    { route: "/a", path: "/a", file: "app.js", line: 2 },
    {
      route: "/logOut",
      cause: "opening it may log out or destroy something",
      file: "app.js",
      line: 4,
    },
    { route: "/u/:name", cause: "`params` has no example of name", file: "app.js", line: 3 },
  ]);
});

test("paths that only look harmful are opened", async () => {
  const paths = ["/blog/outline", "/closed", "/dropdown", "/password-reset", "/reset_password"];
  expect(
    shown(await pagesOf(server(paths.map((path) => `app.get("${path}", f);`)), "app.js")),
  ).toEqual(paths);
});

test("routers that are mounted from a table have its paths", async () => {
  const table =
    'const r = Router();\n[{ path: "/users", router: r }].forEach(({ path, router }) => app.use(path, router));';
  expect(shown(await pagesOf(server([table, 'r.get("/:id", f);']), "app.js"))).toEqual([
    "/users/7",
  ]);
});

test("a change to no handler gives the routes of its file", async () => {
  expect(
    shown(await pagesOf(server(['app.get("/a", f);', 'app.set("trust");']), "app.js@trust")),
  ).toEqual(["/a"]);
});

test("definitions and mounts that go round in a circle, and broken code, end", async () => {
  const lines = [
    "const a = b, b = a, c = `${c}`, r = Router(), s = Router();",
    "r.use(s); s.use(r); app.use('/r', r);",
  ];
  const files = server([...lines, "app.get(a, b); app.get(c, a); s.get('/s', a);", "function ( {"]);
  expect(shown(await pagesOf(files, "app.js"))).toContain("/r/s");
});

test("of any number of handlers under any mounts, just the changed one is chosen", async () => {
  const prefixes = fc.array(fc.stringMatching(/^x[a-z]{1,4}$/), { maxLength: 4 });
  const property = fc.asyncProperty(
    prefixes,
    fc.integer({ min: 1, max: 30 }),
    fc.nat(),
    async (names, count, pick) => {
      const mounts = names.map(
        (name, at) => `const r${at + 1} = Router(); r${at}.use("/${name}", r${at + 1});`,
      );
      const handlers = Array.from(
        { length: count },
        (_, at) => `r${names.length}.get("/p${at}", () => "<${at}>");`,
      );
      const pages = await pagesOf(
        server(["const r0 = app;", ...mounts, ...handlers]),
        `app.js@<${pick % count}>`,
      );
      expect(shown(pages)).toEqual([["", ...names, `p${pick % count}`].join("/")]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
