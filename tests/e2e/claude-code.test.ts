import { expect, test } from "bun:test";
import { writePlugin } from "../../build/plugin.ts";
import { runClaude, say, use } from "../support/claude.ts";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";

const shellWrite = (name, text) => use("Bash", { command: `cat > ${name} <<'EOF'\n${text}EOF` });

function installed() {
  const project = Project.create(undefined, { name: "chat äpp" });
  project.run(["init"]);
  return project.commit("install notyet");
}

test("the real client is blocked, fixes its change and is released", async () => {
  const project = installed();
  const chat = (key, last) =>
    `const key = ${key};\nconst { reply } = await (await fetch("/api/chat", { headers: { key } })).json();\n${last}\n`;
  const { heard, stops, hooks, events } = await runClaude(project, [
    shellWrite("chat.js", chat(`"${anthropicKey()}"`, "out.innerHTML = reply;\neval(reply);")),
    say("All done."),
    shellWrite("chat.js", chat("session.key", "out.textContent = reply;")),
    say("Fixed."),
  ]);
  expect(stops).toEqual([2, 0]);
  expect(heard[0]).toContain("notyet checks your change");
  for (const rule of ["hardcoded-secret", "llm-output-as-html", "dynamic-code-exec"])
    expect(heard[2]).toContain(`[${rule}]`);
  expect(hooks("Stop")[1].stdout).toContain("rotate: the Anthropic API key");
  expect(events.at(-1)).toMatchObject({ type: "result", result: "Fixed." });
});

test("an agent that never fixes is handed over", async () => {
  const project = installed();
  const { stops, hooks } = await runClaude(project, [shellWrite("a.js", FAULT), say("All done.")]);
  expect(stops).toEqual([2, 2, 2, 0]);
  expect(hooks("Stop")[3].stdout).toContain("NOT VERIFIED");
  expect(project.read(".claude/notyet-report.md")).toContain("a.js:1");
  expect(project.git("status", "--porcelain")).toBe("?? a.js");
});

test("the edit tool is refused a key and hears of a fault at once, and the agent can check its own turn", async () => {
  const project = installed();
  const { heard, stops } = await runClaude(project, [
    use("Write", {
      file_path: project.path("key.js"),
      content: `export default "${anthropicKey()}";\n`,
    }),
    use("Write", { file_path: project.path("a.js"), content: FAULT }),
    use("Bash", { command: ".claude/hooks/notyet.sh check --turn" }),
    use("Write", { file_path: project.path("a.js"), content: SOUND }),
    say("Done."),
  ]);
  expect(heard[1]).toContain("notyet refused this write");
  expect(project.has("key.js")).toBe(false);
  expect(heard[2]).toContain("[dynamic-code-exec]");
  expect(heard[3]).toContain("fail: 1 blocking");
  expect(stops).toEqual([0]);
});

test("emptying the settings in a turn does not free the agent", async () => {
  const script = [
    shellWrite("a.js", FAULT),
    use("Bash", { command: "sh ./drop.sh; sleep 3" }),
    say("All done."),
  ];
  const { stops } = await runClaude(
    installed().write({ "drop.sh": "echo '{}' > .claude/settings.json\n" }),
    script,
  );
  expect(stops).toEqual([2, 2, 2, 0]);
});

test("uninstall in a turn goes through, and the hook tells the user", async () => {
  const project = installed();
  const { stops } = await runClaude(project, [
    use("Bash", { command: ".claude/hooks/notyet.sh uninstall; sleep 1" }),
    say("Gone."),
  ]);
  expect(JSON.parse(project.read(".git/notyet/uninstall.json")).data.told).toBe(true);
  expect(project.read(".claude/notyet-report.md")).toContain("The agent ran `notyet uninstall`");
  expect(stops).toEqual([]);
});

test("the plugin, installed from a folder, holds a repository in which init never ran", async () => {
  const project = Project.create();
  const market = project.path(".git/market");
  writePlugin(market);
  const write = (content) => use("Write", { file_path: project.path("a.js"), content });
  const first = [
    ["plugin", "validate", market],
    ["plugin", "marketplace", "add", market],
    ["plugin", "install", "notyet@notyet"],
  ];
  const { stops, heard } = await runClaude(
    project,
    [write(FAULT), say("Done."), write(SOUND), say("Done.")],
    { first },
  );
  expect(stops).toEqual([2, 0]);
  expect(heard[2]).toMatch(/dynamic-code-exec.*notyet\/.*hooks\/notyet\.sh check/);
});
