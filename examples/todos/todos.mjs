import { escapeHtml, page } from "./html.mjs";

const TODOS = [
  { owner: "ada", title: "Buy ink" },
  { owner: "ada", title: "Oil the engine" },
  { owner: "bob", title: "Water the ferns" },
];

export function showTodos(_request, response, user) {
  const todos = TODOS.filter(({ owner }) => owner === user);
  const items = todos.map(({ title }) => `<li>${escapeHtml(title)}</li>`);
  response.setHeader("content-type", "text/html");
  response.end(page("To do", `<ul>${items.join("")}</ul>`));
}
