import { db } from "../db.mjs";
import { escapeHtml, page } from "../layout.mjs";

export async function listNotes({ user }, response) {
  const { rows } = await db.query("select title from notes where owner = $1", [user.name]);
  response.send(page("Notes", rows.map(({ title }) => `<p>${escapeHtml(title)}</p>`).join("")));
}

export async function addNote({ user, body }, response) {
  await db.query("insert into notes (owner, title) values ($1, $2)", [user.name, body.title]);
  response.status(201).end();
}
