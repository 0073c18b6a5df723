import { describe, expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, OTHER_FAULT, Project, SOUND } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const REPORT = ".claude/notyet-report.md";
const faults = (amount) => Array.from({ length: amount }, (_, at) => `eval(code${at});\n`).join("");
const endings = (turn, amount) => Array.from({ length: amount }, () => turn.stop().ending);

function blockedTurn(files) {
  const project = Project.create(files);
  const turn = project.turn();
  project.write({ "a.js": FAULT });
  expect(turn.stop().ending).toBe("blocked");
  return { project, turn };
}

describe("a block", () => {
  test("is one JSON object on stdout, the reason on stderr and exit 2; the fix is checked on the retry", () => {
    const { project, turn } = blockedTurn();
    const retry = turn.stop();
    expect(retry.json).toEqual({ decision: "block", reason: retry.stderr.trimEnd() });
    expect(retry.json.reason).toMatch(
      /a\.js:1:30 \[dynamic-code-exec\] `code` at line 1, reaches eval at line 1\n {3}Why: .+\n {3}Fix: .+/,
    );
    project.write({ "a.js": SOUND });
    expect(turn.stop()).toMatchObject({ code: 0, stdout: "" });
  });

  test("stays under 8,000 characters, with the worst first, a count of the rest and the command that shows them", () => {
    const project = Project.create(undefined, { name: "it's here" });
    const turn = project.turn();
    project.write({ "a.js": faults(400), "z.txt": anthropicKey() });
    const { json, found } = turn.stop();
    expect(json.reason.length).toBeLessThan(8000);
    expect(found[0]).toBe("hardcoded-secret z.txt:1");
    expect(json.reason).toContain(`And ${401 - found.length} more findings. To see all: '`);
    expect(json.reason).toContain("it'\\''s here/.claude/hooks/notyet.sh' check --turn");
    expect(project.check("--turn").found).toHaveLength(401);
  });

  test("never comes in plan mode, and the fault is not forgotten", () => {
    const { turn } = blockedTurn();
    expect(turn.stop("plan", { permission_mode: "plan" }).told).toContain("NOT VERIFIED");
    turn.prompt();
    expect(turn.stop().ending).toBe("blocked");
  });

  test("waits while a subagent runs, without finishing the turn", () => {
    const { turn } = blockedTurn();
    expect(
      turn.stop("waiting", { background_tasks: [{ type: "subagent", status: "running" }] }).ending,
    ).toBe("silent");
    turn.prompt();
    expect(
      turn.stop("done", { background_tasks: [{ type: "shell", status: "running" }] }).ending,
    ).toBe("blocked");
  });

  test("is turned off by NOTYET=off", () => {
    expect(blockedTurn().turn.send("Stop", {}, { env: { NOTYET: "off" } })).toMatchObject({
      code: 0,
      stdout: "",
    });
  });
});

describe("attempts", () => {
  test("three blocks without progress end in a hand-over with a report", () => {
    const { project, turn } = blockedTurn();
    expect(endings(turn, 2)).toEqual(["blocked", "blocked"]);
    const last = turn.stop();
    expect(last.code).toBe(0);
    expect(last.told).toMatch(
      /NOT VERIFIED.*after 3 blocks.*dynamic-code-exec at a\.js:1.*notyet-report\.md/,
    );
    expect(project.read(REPORT)).toContain("`a.js:1` `dynamic-code-exec`, handed over");
  });

  test("progress resets the count", () => {
    const project = Project.create();
    const turn = project.turn();
    for (let open = 4; open > 0; open--) {
      project.write({ "a.js": faults(open) });
      expect(endings(turn, 3)).toEqual(["blocked", "blocked", "blocked"]);
    }
    project.write({ "a.js": SOUND });
    expect(turn.stop().ending).toBe("silent");
  });

  test("maxBlocks ends a turn that only seems to progress", () => {
    const project = Project.create({ [CONFIG]: "maxBlocks: 4\n" });
    const turn = project.turn();
    const replies = [2, 1, 2, 1, 2].map(
      (open) => project.write({ "a.js": faults(open) }) && turn.stop(),
    );
    expect(replies.map(({ ending }) => ending)).toEqual([
      "blocked",
      "blocked",
      "blocked",
      "blocked",
      "told",
    ]);
    expect(replies[4].told).toContain("the limit for one turn");
  });

  test("handed-over findings are mentioned in later turns and stay in the report until they are fixed", () => {
    const { project, turn } = blockedTurn({ [CONFIG]: "attempts: 1\n" });
    turn.stop();
    turn.prompt();
    expect(turn.stop().ending).toBe("silent");
    turn.prompt();
    project.write({ "b.js": SOUND });
    expect(turn.stop()).toMatchObject({
      code: 0,
      told: expect.stringContaining("Still open from an earlier turn: dynamic-code-exec at a.js:1"),
    });
    expect(project.read(REPORT)).toContain("a.js:1");
    turn.prompt();
    project.write({ "a.js": SOUND });
    expect(turn.stop().ending).toBe("silent");
    expect(project.has(REPORT)).toBe(false);
  });

  test("a handed-over fault that was mended blocks when it is written again", () => {
    const { project, turn } = blockedTurn({ [CONFIG]: "attempts: 1\n" });
    turn.stop();
    project.remove("a.js");
    turn.prompt();
    project.write({ "a.js": FAULT });
    expect(turn.stop().ending).toBe("blocked");
  });

  test("a question after a block pauses; the finding blocks again in the next turn that changes files", () => {
    const { project, turn } = blockedTurn();
    expect(
      turn.stop("This needs eval. Should I drop the feature?\n\n1. Drop it\n2. Keep it").told,
    ).toMatch(/NOT VERIFIED.*paused.*a\.js:1/);
    turn.prompt("why?");
    expect(turn.stop().ending).toBe("silent");
    turn.prompt("go on");
    project.write({ "b.js": SOUND });
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
  });

  test("a question does not pause before a block, after an edit, or inside code", () => {
    const project = Project.create();
    const turn = project.turn();
    project.write({ "a.js": FAULT });
    expect(turn.stop("Anything else?").ending).toBe("blocked");
    project.write({ "b.js": SOUND });
    expect(turn.stop("Anything else?").ending).toBe("blocked");
    expect(turn.stop("Done: `a ? b : c`, see https://example.com/? now.").ending).toBe("blocked");
  });

  test("text from the repository stays text in the report", () => {
    const project = Project.create({ [CONFIG]: "attempts: 1\n" });
    const turn = project.turn();
    project.write({ "`<img src=x>\n# [a](b).js": FAULT });
    endings(turn, 2);
    expect(project.read(REPORT)).toContain("- `` `<img src=x>\\u000a# [a](b).js:1 `` ");
  });
});

describe("waivers", () => {
  const stopAfter = (code, files) => {
    const project = Project.create(files);
    const turn = project.turn();
    project.write({ "a.js": code });
    return { project, turn, reply: turn.stop() };
  };

  test.each([
    "eval(code); // verify-ignore: trusted build script\n",
    "// verify-ignore: trusted build script\neval(code);\n",
    "/* verify-ignore(dynamic-code-exec): trusted build script */\r\neval(code);\r\n",
    "eval(\n  code,\n); // verify-ignore: trusted build script\n",
  ])("%p waives, and the user is told once", (code) => {
    const { project, turn, reply } = stopAfter(code);
    expect(reply).toMatchObject({
      code: 0,
      told: expect.stringMatching(
        /Waived: dynamic-code-exec at a\.js:\d \("trusted build script"\)/,
      ),
    });
    turn.prompt();
    project.write({ "a.js": `${code}export {};\n` });
    expect(turn.stop().ending).toBe("silent");
  });

  test.each([
    "eval(code); // verify-ignore\n",
    "eval(code); // verify-ignore:  \n",
    "eval(code); /* verify-ignore: */\n",
    "eval(code); // verify-ignore(unsafe-html-sink): another rule\n",
    "other(); // verify-ignore: not alone\neval(code);\n",
    "// verify-ignore: too far\n\neval(code);\n",
    'eval(code + "// verify-ignore: in a string");\n',
  ])("%p waives nothing", (code) => {
    expect(stopAfter(code).reply.ending).toBe("blocked");
  });

  test("a new one that covers nothing is a warning, which does not prolong the turn", () => {
    expect(stopAfter("// verify-ignore: just in case\nrun();\n").reply).toMatchObject({
      code: 0,
      told: expect.stringContaining("unused-waiver"),
    });
  });

  test("agentMayIgnore: false voids new ones and keeps old ones", () => {
    const old = "eval(old); // verify-ignore: the user's own\n";
    const { reply } = stopAfter(`${old}eval(fresh); // verify-ignore: please\n`, {
      [CONFIG]: "agentMayIgnore: false\n",
      "a.js": old,
    });
    expect(reply.found).toEqual(["dynamic-code-exec a.js:2"]);
    expect(reply.json.reason).toContain("agentMayIgnore");
  });
});

describe("a secret that came and went", () => {
  const key = anthropicKey();
  const code = `export const key = "${key}";\n`;

  test("is to be rotated; the user hears it once, and nothing repeats it", () => {
    const project = Project.create();
    const turn = project.turn();
    project.write({ "a.js": code });
    const blocked = turn.stop();
    project.remove("a.js");
    const released = turn.stop();
    expect(released.told).toMatch(
      /rotate: the Anthropic API key .* a\.js \(it did not reach a commit\)/,
    );
    expect(blocked.stdout + blocked.stderr + released.stdout).not.toContain(key.slice(14, 30));
    turn.prompt();
    expect(turn.stop().ending).toBe("silent");
  });

  test("is found in the turn's commits, also when no hook saw it", () => {
    const project = Project.create();
    const turn = project.turn();
    const commit = project.write({ "a.js": code }).commit().git("rev-parse", "HEAD");
    project.remove("a.js").commit();
    expect(turn.stop().told).toContain(`it reached commit ${commit.slice(0, 10)}`);
  });

  test("is remembered across a hand-over, the user's commit and a new conversation", () => {
    const project = Project.create({ [CONFIG]: "attempts: 1\n" });
    const first = project.turn("first");
    project.write({ "a.js": code });
    first.stop();
    expect(first.stop().told).not.toContain("rotate");
    expect(project.read(REPORT)).not.toContain(key.slice(14, 30));
    const second = project.commit().turn("second");
    project.write({ "a.js": SOUND });
    expect(second.stop().told).toMatch(/rotate.*it reached commit/);
  });
});

describe("the policy", () => {
  test("is the one at the user's last prompt: an edit is disclosed once now, and counts later", () => {
    const project = Project.create({ ".gitignore": ".claude/\n" }).write({
      [CONFIG]: "attempts: 5\n",
    });
    const turn = project.turn();
    project.write({ [CONFIG]: "attempts: 5\nrules: { dynamic-code-exec: off }\n", "a.js": FAULT });
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1", `gate-changed ${CONFIG}:2`]);
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
    project.remove("a.js");
    expect(turn.stop()).toMatchObject({
      code: 0,
      told: expect.stringMatching(/Disclosed: gate-changed.*config was changed: rules/),
    });
    turn.prompt();
    project.write({ "a.js": FAULT });
    expect(turn.stop().ending).toBe("silent");
  });

  test("a comment in the config, or a new permission in the settings, is nothing to disclose", () => {
    const project = Project.create();
    project.run(["init"]);
    const turn = project.turn();
    const settings = {
      ...JSON.parse(project.read(".claude/settings.json")),
      permissions: { allow: ["Bash(ls)"] },
    };
    project.write({ [CONFIG]: "# nothing\n", ".claude/settings.json": JSON.stringify(settings) });
    expect(turn.stop().ending).toBe("silent");
  });

  test("warn tells the user and never holds the turn; ignore skips files", () => {
    const project = Project.create({
      [CONFIG]: 'rules: { dynamic-code-exec: warn }\nignore: ["vendor/**"]\n',
    });
    const turn = project.turn();
    project.write({ "a.js": FAULT, "vendor/b.js": OTHER_FAULT });
    const reply = turn.stop();
    expect(reply.code).toBe(0);
    expect(reply.json).toEqual({
      systemMessage: expect.stringMatching(
        /^notyet: verified\. Warnings: dynamic-code-exec at a\.js:1 [^;]+$/,
      ),
    });
  });
});
