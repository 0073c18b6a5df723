import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { page } from "./html.mjs";

const USERS = ["ada", "bob"];
const FORM = `<form method="post"><label>Name <input name="name"></label>
<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;
const sessions = new Map();

export const userOf = ({ headers }) => sessions.get(/session=([\w-]+)/.exec(headers.cookie)?.[1]);

export function showLogin(response) {
  response.setHeader("content-type", "text/html");
  response.end(page("Sign in", FORM));
}

// An example only: a real app keeps a slow, salted hash for each user.
export async function signIn(request, response) {
  const form = new URLSearchParams(await text(request));
  if (!USERS.includes(form.get("name")) || form.get("password") !== "open-sesame")
    return showLogin(response);
  const session = randomUUID();
  sessions.set(session, form.get("name"));
  response.writeHead(303, { "set-cookie": `session=${session}; HttpOnly`, location: "/" }).end();
}
