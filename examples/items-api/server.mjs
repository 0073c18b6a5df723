import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const items = [];

async function add(request) {
  const item = { id: items.length + 1, name: (await json(request)).name };
  items.push(item);
  return [201, item];
}

function find(request) {
  const item = items.find(({ id }) => request.url === `/api/items/${id}`);
  return item ? [200, item] : [404, { error: "no such item" }];
}

createServer(async (request, response) => {
  const [status, body] = request.method === "POST" ? await add(request) : find(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(process.env.PORT, "127.0.0.1");
