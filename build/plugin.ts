import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOOK_EVENTS } from "../src/clients/claude-code/names.ts";
import { LAUNCHER, PLUGIN_LAUNCHER } from "../src/model/layout.ts";
import { PORTABLE } from "./bundle.ts";
import { version } from "./generate.ts";

const SKILLS = ["notyet", "notyet-goal", "notyet-review"];
const IN_PLUGIN = `\${CLAUDE_PLUGIN_ROOT}/${PLUGIN_LAUNCHER}`;

function hooks(): object {
  // Through `sh`, since a copy from another medium may have lost its execute bit.
  const call = { type: "command", command: "sh", args: [IN_PLUGIN, "hook", "--plugin"] };
  const events = Object.entries(HOOK_EVENTS).map(([event, { timeout, ...filter }]) => [
    event,
    [{ ...filter, hooks: [{ ...call, timeout }] }],
  ]);
  return { hooks: Object.fromEntries(events) };
}

/** Writes a marketplace for Claude Code whose one plugin lies inside it. */
export function writePlugin(folder: string): void {
  const write = (path: string, content: string | object): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
    writeFileSync(join(folder, path), text, { mode: path.endsWith(".sh") ? 0o755 : 0o644 });
  };
  const { name, description, license } = JSON.parse(readFileSync("package.json", "utf8"));
  write(".claude-plugin/marketplace.json", {
    name,
    description,
    owner: { name },
    plugins: [{ name, description, source: "./notyet" }],
  });
  write("notyet/.claude-plugin/plugin.json", {
    name,
    version: version(),
    description,
    author: { name },
    license,
  });
  write("notyet/hooks/hooks.json", hooks());
  write(`notyet/${PLUGIN_LAUNCHER}`, readFileSync("src/install/templates/notyet.sh", "utf8"));
  cpSync(PORTABLE, join(folder, "notyet/hooks/notyet.mjs"));
  for (const skill of SKILLS) {
    const text = readFileSync(`skills/${skill}/SKILL.md`, "utf8");
    write(
      `notyet/skills/${skill}/SKILL.md`,
      text.replaceAll(LAUNCHER, () => `sh "${IN_PLUGIN}"`),
    );
  }
}
