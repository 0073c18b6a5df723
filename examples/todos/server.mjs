import { createServer } from "node:http";
import { showLogin, signIn, userOf } from "./login.mjs";
import { showTodos } from "./todos.mjs";

createServer((request, response) => {
  if (request.url === "/login")
    return request.method === "POST" ? signIn(request, response) : showLogin(response);
  const user = userOf(request);
  if (!user) return response.writeHead(303, { location: "/login" }).end();
  showTodos(request, response, user);
}).listen(process.env.PORT ?? 3000, "127.0.0.1");
