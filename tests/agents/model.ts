/** A stand-in for the APIs of OpenAI and Gemini. A step is a text, or a tool's name and input. */

const isText = (step) => typeof step === "string";

function responses(step, id) {
  const [name, input] = step;
  const call = isText(input)
    ? { type: "custom_tool_call", call_id: id, name, input }
    : { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
  const message = {
    type: "message",
    id,
    role: "assistant",
    content: [{ type: "output_text", text: step }],
  };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: isText(step) ? message : call },
    { type: "response.completed", response: { id } },
  ];
}

function completions(step, id) {
  const chunk = (choice) => ({
    id,
    object: "chat.completion.chunk",
    created: 1,
    model: "stand-in",
    choices: [{ index: 0, ...choice }],
  });
  const call = {
    index: 0,
    id,
    type: "function",
    function: { name: step[0], arguments: JSON.stringify(step[1]) },
  };
  return [
    chunk({
      delta: { role: "assistant", ...(isText(step) ? { content: step } : { tool_calls: [call] }) },
    }),
    chunk({ delta: {}, finish_reason: isText(step) ? "stop" : "tool_calls" }),
    "[DONE]",
  ];
}

function candidates(step) {
  const part = isText(step) ? { text: step } : { functionCall: { name: step[0], args: step[1] } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

function eventsFor(path, step, id) {
  if (path.endsWith("/responses")) return responses(step, id);
  return path.includes("/chat/") ? completions(step, id) : candidates(step);
}

/**
 * Answers with the steps in order, and then says "Done." for ever. `heard` has what each request
 * added to the conversation, and `whole` all of the first.
 */
export function startModel(steps) {
  const model = { heard: [], whole: "" };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST") return new Response("", { status: 404 });
      const { pathname, search } = new URL(request.url);
      const body = await request.json();
      const isWork = body.tools?.length > 0 || JSON.stringify(body).includes("additional_tools");
      const all = body.messages ?? body.input ?? body.contents;
      const isOwn = ({ role, type = "" }) =>
        role === "assistant" || role === "model" || type.endsWith("_call");
      if (isWork) model.heard.push(JSON.stringify(all.slice(all.findLastIndex(isOwn) + 1)));
      if (isWork) model.whole ||= JSON.stringify(body);
      const step = isWork ? (steps[model.heard.length - 1] ?? "Done.") : "A title";
      const events = eventsFor(pathname, step, `id_${model.heard.length}`);
      if (pathname.includes(":") && !search.includes("alt=sse")) return Response.json(events[0]);
      const stream = events.map(
        (event) => `data: ${isText(event) ? event : JSON.stringify(event)}\n\n`,
      );
      return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.port}`,
    stop: () => server.stop(true),
  });
}
