import { escapeHtml, page } from "../layout.mjs";

export function showProfile({ user }, response) {
  const name = escapeHtml(user.name);
  response.send(page("Profile", `<p>Signed in as ${name}</p>`));
}
