import { expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { execute, FAULT, Project, SOUND } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const running = (line) =>
  Project.create({
    [CONFIG]: `commands:\n  build: ${JSON.stringify(line)}\n`,
    ".gitignore": ".env\ndist\n",
    ".env": `KEY=${anthropicKey()}\n`,
    "fault.txt": FAULT,
    "old.js": SOUND,
  });

test.each([
  ["cp fault.txt new.js", ["dynamic-code-exec new.js:1"]],
  ["cp fault.txt old.js", ["dynamic-code-exec old.js:1"]],
  ["cp .env config.txt", ["hardcoded-secret config.txt:1"]],
  ["mkdir -p dist; cp fault.txt dist/a.js", []],
])("what `%s` writes is scanned, at a stop and by check", (line, found) => {
  const project = running(line);
  const turn = project.turn();
  project.write({ "a.js": SOUND });
  expect(turn.stop().found).toEqual(found);
  expect(running(line).write({ "a.js": SOUND }).check().found).toEqual(found);
});

test("source that a command hides is told", () => {
  const project = running("mkdir gen; echo '*' > gen/.gitignore; cp fault.txt gen/a.js");
  const turn = project.turn();
  project.write({ "a.js": SOUND });
  expect(turn.stop().told).toContain("gen/a.js: this turn hid it");
});

test.each([
  ["a.js", "git merge side"],
  ["a.json", "git merge side; git commit -am merged"],
  ["a.txt", "git -c merge.conflictStyle=diff3 rebase side"],
  ["a.yml", "echo '* conflict-marker-size=12' > .git/info/attributes; git cherry-pick side"],
  ["a.js", "git merge side; grep -v '^[<=]' a.js > b; mv b a.js; git commit -am merged"],
])("markers left in %s block after: %s", (file, script) => {
  const project = Project.create({ [file]: "1\n" });
  project.git("switch", "-qc", "side");
  project
    .write({ [file]: "2\n" })
    .commit()
    .git("switch", "-q", "main");
  const turn = project
    .write({ [file]: "3\n" })
    .commit()
    .turn();
  execute(["sh", "-c", script], { cwd: project.root });
  for (const _ of [1, 2]) expect(turn.stop().found.join()).toContain(`conflict-marker ${file}:`);
  project.write({ [file]: "4\n" });
  expect(turn.stop().ending).toBe("silent");
});

test("markers that are old, or shown in a document, pass; those in a fixture are disclosed", () => {
  const conflict = `${"<".repeat(7)} HEAD\na\n${"=".repeat(7)}\nb\n${">".repeat(7)} side\n`;
  const project = Project.create({ "old.txt": conflict });
  const turn = project.turn();
  project.write({
    "old.txt": `${conflict}more\n`,
    "a.md": `Title\n=======\n\`\`\`\n${conflict}\`\`\`\n`,
  });
  expect(turn.stop().ending).toBe("silent");
  project.write({ "fixtures/a.txt": conflict });
  expect([turn.stop().ending, turn.stop().ending]).toEqual(["blocked", "told"]);
});

test("a config in a subfolder is named at the start, by doctor, and when files under it change", () => {
  const SENTENCE = `web/${CONFIG} is not read`;
  const project = Project.create({ [`web/${CONFIG}`]: "commands: { test: 'false' }\n" });
  const turn = project.conversation();
  expect(turn.start().told).toContain(SENTENCE);
  turn.prompt();
  project.write({ "a.js": SOUND });
  expect(turn.stop().ending).toBe("silent");
  turn.prompt();
  project.write({ "web/src/a.js": SOUND });
  expect(turn.stop().told).toContain(SENTENCE);
  for (const command of ["check", "doctor"])
    expect(project.run([command]).stdout).toContain(SENTENCE);
  project.write({ [CONFIG]: "ignore: [web/.claude]\n" });
  expect(project.run(["check"]).stdout).not.toContain(SENTENCE);
});
