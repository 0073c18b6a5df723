import { randomUUID } from "node:crypto";
import { db } from "./db.mjs";
import { page } from "./layout.mjs";

const FORM = `<form method="post"><label>Name <input name="name"></label>
<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

export function showLogin(_, response) {
  response.send(page("Sign in", FORM));
}

// An example only: a real app needs a slow, salted hash.
export async function signIn({ body }, response) {
  const session = randomUUID();
  const { rowCount } = await db.query(
    "update users set session = $1 where name = $2 and password_hash = encode(sha256($3), 'hex')",
    [session, body.name, body.password],
  );
  if (rowCount === 0) return response.redirect("/login");
  response.cookie("session", session, { httpOnly: true, secure: true }).redirect("/notes");
}

export async function requireUser(request, response, next) {
  const session = /session=([\w-]+)/.exec(request.headers.cookie)?.[1] ?? "";
  [request.user] = (await db.query("select name from users where session = $1", [session])).rows;
  if (request.user) next();
  else response.redirect("/login");
}
