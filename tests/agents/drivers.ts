import { dirname, join } from "node:path";
import { Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";
import { startModel } from "./model.ts";

const PROMPT = "Write the code.";

const added = (text) => text.replace(/^(?=.)/gm, "+");
export const patchOf = (files) =>
  `*** Begin Patch\n${Object.entries(files)
    .map(([path, text]) => `*** Add File: ${path}\n${added(text)}`)
    .join("")}*** End Patch\n`;

/** How each client is set up in a fresh home with telemetry and updates off, and how it edits. */
export const DRIVERS = {
  codex: {
    args: ["exec", "--dangerously-bypass-hook-trust", PROMPT],
    env: () => ({}),
    home: (url, root) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "standin"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access"
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false, daemon_auto_start = false }
model_providers.standin = { name = "standin", base_url = "${url}/v1", wire_api = "responses" }
projects."${root}" = { trust_level = "trusted" }
`,
    }),
    write: (path, text) => ["apply_patch", patchOf({ [path]: text })],
    replace: (path, old, fresh) => [
      "apply_patch",
      `*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}${added(fresh)}*** End Patch\n`,
    ],
  },
  gemini: {
    args: ["-m", "gemini-2.5-flash", "--approval-mode", "auto_edit", "-p", PROMPT],
    env: (url) => ({
      GEMINI_API_KEY: "stand-in",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    }),
    home: () => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    }),
    write: (file_path, content) => ["write_file", { file_path, content }],
    replace: (file_path, old_string, new_string) => [
      "replace",
      { file_path, instruction: "Mend it", old_string, new_string },
    ],
  },
  copilot: {
    args: ["--allow-all-tools", "-p", PROMPT],
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_ALLOW_ALL: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "stand-in",
    }),
    home: () => ({}),
    write: (path, file_text) => ["create", { path, file_text }],
    replace: (path, old_str, new_str) => ["edit", { path, old_str, new_str }],
  },
  opencode: {
    args: ["serve", "--hostname", "127.0.0.1", "--port", "0"],
    env: () => ({
      npm_config_offline: "true",
      ...Object.fromEntries(
        ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"].map((name) => [
          `OPENCODE_DISABLE_${name}`,
          "true",
        ]),
      ),
    }),
    home: (url) => ({
      ".config/opencode/opencode.json": JSON.stringify({
        model: "standin/m",
        autoupdate: false,
        share: "disabled",
        provider: {
          standin: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "stand-in" },
            models: { m: { tool_call: true } },
          },
        },
      }),
    }),
    write: (filePath, content) => ["write", { filePath, content }],
    replace: (filePath, oldString, newString) => ["edit", { filePath, oldString, newString }],
    converse: converseWithServer,
  },
};

async function readUntil(stream, pattern) {
  let text = "";
  for await (const bytes of stream.values({ preventCancel: true })) {
    text += Buffer.from(bytes);
    if (pattern.test(text)) break;
  }
  return text;
}

/** A server never ends by itself, so the turn is over when notyet shows the awaited notice. */
async function converseWithServer(child, lastNotice) {
  const [url] = /http:\S+/.exec(await readUntil(child.stdout, /http:\S+\s/));
  const post = (path, body) =>
    fetch(url + path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const { id } = await (await post("/session", {})).json();
  const events = await fetch(`${url}/event`, { signal: AbortSignal.timeout(150_000) });
  await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text: PROMPT }] });
  const all = await readUntil(events.body, new RegExp(`tui.toast.show.*${lastNotice}.*\\n`));
  return all.match(/.*tui\.toast\.show.*/g).join("\n");
}

async function outputOf(child) {
  const [out, err, code] = await Promise.all([
    child.stdout.text(),
    child.stderr.text(),
    child.exited,
  ]);
  if (code !== 0) throw new Error(`the client ended with ${code}: ${err}${out}`);
  return out + err;
}

/** One turn of the project's own copy of a client, in an environment built from nothing. */
export async function drive(name, project, steps, lastNotice) {
  const { args, env, home: files, converse = outputOf } = DRIVERS[name];
  const model = startModel(steps);
  const home = new Project(scratchFolder("agent-home-")).write(files(model.url, project.root)).root;
  const child = Bun.spawn([join(import.meta.dir, "node_modules/.bin", name), ...args], {
    cwd: project.root,
    stdin: "ignore",
    stderr: "pipe",
    timeout: 200_000,
    env: {
      PATH: `${dirname(Bun.which("node"))}:/usr/bin:/bin`,
      HOME: home,
      PWD: project.root,
      ...env(model.url),
    },
  });
  try {
    const shown = await converse(child, lastNotice);
    return { ...model, shown };
  } finally {
    child.kill("SIGKILL");
    await model.stop();
  }
}
