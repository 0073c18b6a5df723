import { withPackages } from "./apps.ts";

const SERVER = `import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import express from "express";

const notes = [
  { id: "1", owner: "ada", text: "Buy ink" },
  { id: "2", owner: "bob", text: "Feed the cat" },
];
const sessions = new Map();
const app = express();
app.use(express.urlencoded(), express.json(), (request, _, next) => {
  request.user = sessions.get(/(?:id=|Bearer )([\\w-]+)/.exec(request.headers.authorization ?? request.headers.cookie)?.[1]);
  if (process.env.REQUESTS) appendFileSync(process.env.REQUESTS, \`\${request.user ?? "nobody"} \${request.method} \${request.url}\\n\`);
  next();
});
const requireUser = (request, response, next) => (request.user ? next() : response.redirect("/login"));
const requireToken = (request, response, next) => (request.user ? next() : response.status(401).json({ error: "who?" }));
const mine = (request) => notes.filter((note) => note.owner === request.user);
const find = (request) => mine(request).find((note) => note.id === request.params.id);
const page = (request, body) =>
  \`<html lang="en"><title>Notes</title><header>\${request.user ?? "Guest"}</header><div>Signed in as <b>\${request.user}</b></div>
  <input type="hidden" name="csrf" value="\${randomUUID()}">\${body}<p>Made at \${new Date().toISOString()}, run \${Math.random()}</p>\`;
const signIn = (request) => {
  const id = randomUUID();
  if (request.body.password === "open-sesame") sessions.set(id, request.body.name);
  return id;
};

app.get("/", (request, response) => response.send(page(request, "<h1>Home</h1>")));
app.get("/login", (_, response) => response.send('<form method="post"><input aria-label="Name" name="name"><input aria-label="Password" type="password" name="password"><button>Go</button></form>'));
app.post("/login", (request, response) => response.cookie("id", signIn(request)).redirect("/"));
app.post("/api/token", (request, response) => response.json({ token: signIn(request) }));
app.get("/logout", (_, response) => response.send("<h1>Bye</h1>"));
app.get("/notes", requireUser, (request, response) =>
  response.send(page(request, "<h1>Notes</h1>" + mine(request).map((note) => \`<li>\${note.text}</li>\`).join(""))));
app.get("/notes/:id", requireUser, (request, response) => {
  const note = find(request);
  const edit = note?.owner === request.user ? "<a href=edit>Edit</a>" : "";
  response.send(page(request, "<h1>Note</h1>" + (note ? \`<p>\${note.text}</p>\${edit}\` : "<p>No such note</p>")));
});
app.get("/report", requireUser, (request, response) => response.send(page(request, "<h1>Report</h1><p>Sales rose by a third in the north</p>")));
app.get("/api/config", (_, response) => response.json({ theme: "dark blue" }));
app.post("/api/notes", requireToken, (request, response) => {
  notes.push({ id: randomUUID(), owner: request.user, text: request.body.text });
  response.json(notes.at(-1));
});
app.get("/api/notes/:id", requireToken, (request, response) => (find(request) ? response.json(find(request)) : response.sendStatus(404)));
app.delete("/api/notes/:id", requireToken, (request, response) => {
  if (find(request)) notes.splice(notes.indexOf(find(request)), 1);
  response.sendStatus(204);
});
app.get("/app/*rest", (_, response) => response.sendFile("shell.html", { root: "." }));
app.listen(process.env.PORT, "127.0.0.1");
`;

const SHELL = `<html lang="en"><title>App</title><div id="root"></div><script type="module">
const show = (text) => root.replaceChildren(Object.assign(document.createElement("h1"), { textContent: text }));
const get = (path) => fetch(path, { headers: { authorization: "Bearer " + localStorage.token } });
await fetch("/api/visits", { method: "POST" });
await get("/api/config");
const [, , view, id] = location.pathname.split("/");
if (view === "enter") {
  const body = JSON.stringify({ name: id, password: "open-sesame" });
  const answer = await fetch("/api/token", { method: "POST", headers: { "content-type": "application/json" }, body });
  Object.assign(localStorage, { name: id }, await answer.json());
  show("Entered");
} else if (!localStorage.token) location.replace("/login");
else if (view === "plans") show("The plans for next year");
else {
  const note = await get("/api/notes/" + id).then((answer) => (answer.ok ? answer.json() : {}));
  show(note.owner === localStorage.name ? note.text : "Nothing here");
}
</script>`;

const loginsBy = (steps) => ({ ada: steps("ada"), bob: steps("bob") });
export const BY_FORM = loginsBy((name) => [
  { open: "/login" },
  { fill: { label: "Name", with: name } },
  { fill: { label: "Password", with: "open-sesame" } },
  { click: "Go" },
]);
export const BY_TOKEN = loginsBy((name) => [
  { request: "POST /api/token", json: { name, password: "open-sesame" }, save: { token: "token" } },
  { headers: { Authorization: "Bearer {token}" } },
]);
export const BY_SCRIPT = loginsBy((name) => [{ open: `/app/enter/${name}` }, { see: "Entered" }]);

/** Notes of ada and bob, as pages, as an API and as a single-page app under /app. */
export const twoUsers = (logins, flows, more = {}, files = {}) =>
  withPackages(
    { "server.mjs": SERVER, "shell.html": SHELL, ...files },
    { web: { start: "node server.mjs", logins, flows, ...more } },
  );
