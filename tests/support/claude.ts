import { join } from "node:path";
import { CHECKOUT, scratchFolder } from "./scratch.ts";

const CLAUDE = join(CHECKOUT, "node_modules/.bin/claude");

export const say = (text) => ({ type: "text", text });
export const use = (name, input) => ({ type: "tool_use", name, input });

function eventStream(block, id) {
  const isTool = block.type === "tool_use";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage,
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: isTool ? { ...block, id: `toolu_${id}`, input: {} } : say(""),
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: isTool
        ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
        : { type: "text_delta", text: block.text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isTool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  const body = events
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/**
 * Runs the project's own copy of Claude Code for one turn, in an environment built from nothing,
 * against an API on loopback that answers with the script's steps in order and repeats the last
 * one. `first` are commands of its own that run before.
 */
export async function runClaude(project, script, { path = process.env.PATH, first = [] } = {}) {
  const heard = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST" || new URL(request.url).pathname !== "/v1/messages")
        return Response.json({});
      const { tools, messages } = await request.json();
      if (!tools?.length) return eventStream(say("ok"), "side");
      heard.push(
        JSON.stringify(
          messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
        ),
      );
      return eventStream(script[Math.min(heard.length, script.length) - 1], heard.length);
    },
  });
  const home = scratchFolder("claude-home-");
  const flags =
    "--output-format stream-json --verbose --include-hook-events --permission-mode acceptEdits --allowedTools Bash,Write,Edit,Read";
  const env = {
    PATH: path,
    HOME: home,
    CLAUDE_CONFIG_DIR: home,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
  };
  for (const args of first) {
    const { exitCode, stderr } = Bun.spawnSync([CLAUDE, ...args], { cwd: project.root, env });
    if (exitCode !== 0) throw new Error(`claude ${args.join(" ")}: ${stderr}`);
  }
  const client = Bun.spawn([CLAUDE, "-p", "Add a chat feature.", ...flags.split(" ")], {
    cwd: project.root,
    stdin: "ignore",
    stderr: "pipe",
    timeout: 100_000,
    env,
  });
  const [output, errors, code] = await Promise.all([
    client.stdout.text(),
    client.stderr.text(),
    client.exited,
  ]);
  await server.stop(true);
  if (code !== 0) throw new Error(`claude ended with ${code}: ${errors}${output.slice(-2000)}`);
  const events = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const hooks = (name) =>
    events.filter((event) => event.subtype === "hook_response" && event.hook_event === name);
  return { heard, events, hooks, stops: hooks("Stop").map((hook) => hook.exit_code) };
}
