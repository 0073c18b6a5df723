import { describe, expect, test } from "bun:test";
import { readGoal } from "../src/change/goal.ts";
import { allSessions, Start } from "../src/hook/session/record.ts";
import { readOpenRecord } from "../src/hook/turn/open-findings.ts";
import { Store } from "../src/system/storage/store.ts";
import { STATE } from "./released/scenes.ts";
import { thaw } from "./released/thaw.ts";
import { FAULT, SOUND } from "./support/project.ts";

const REPORT = ".claude/notyet-report.md";
const storeOf = (project) => new Store(project.path(".git"));
const stored = (project, name) => JSON.parse(project.read(`${STATE}/${name}`)).data;
const nameIn = (files, folder) => Object.keys(files).find((name) => name.startsWith(folder));
const firstIn = (project, folder) => stored(project, storeOf(project).list(folder)[0].name);

function nextTurn(project, id) {
  const turn = project.conversation(id);
  turn.prompt();
  project.write({ "other.js": SOUND });
  return turn;
}

describe("the first release's records", () => {
  test("a blocked turn goes on with its baseline, its copies and its count of attempts", () => {
    const project = thaw("blocked");
    expect(allSessions(storeOf(project))).toEqual([firstIn(project, "sessions")]);
    project.write({ "old.js": `// moved down\n${project.read("old.js")}` });
    const turn = project.conversation();
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
    expect(turn.stop().told).toContain("Handed over to you after 3 blocks");
  });

  test("a write stays its author's", () => {
    const project = thaw("blocked");
    const { inherited } = firstIn(project, "writes");
    project.conversation().write("a.js", SOUND);
    expect(firstIn(project, "writes").inherited).toEqual(inherited);
  });

  test("a paused fault still blocks, and a handed-over one is only mentioned", () => {
    const project = thaw("open");
    const entries = stored(project, "open.json");
    expect(entries.map(({ as }) => as)).toEqual(["paused", "handed-over"]);
    expect(readOpenRecord(storeOf(project))).toEqual({ entries, foreign: [] });
    const turn = nextTurn(project);
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
    project.write({ "a.js": SOUND });
    expect(turn.stop().told).toMatch(/this turn added no fault.*b\.js/);
  });

  test("a refused secret is still to be rotated", () => {
    expect(thaw("secret").conversation().stop().told).toMatch(/rotate.*key\.js.*was refused/);
  });

  test("a goal holds until it is met", () => {
    const project = thaw("goal");
    expect(readGoal(storeOf(project))).toEqual(stored(project, "goal.json"));
    const turn = project.conversation();
    expect(turn.stop().json.reason).toContain("goal-unmet");
    project.write({ done: "" });
    expect(turn.stop().told).toContain("The goal is met");
  });

  test("a goal that was cleared in the turn is disclosed", () => {
    expect(thaw("goal-ended").conversation().stop().json.reason).toContain("goal was cleared");
  });

  test("a command's old failure does not hold the agent", () => {
    const project = thaw("runs").write({ "a.js": SOUND });
    expect(project.conversation().stop().told).toContain("an old one stands");
  });

  test("a fault that was stashed is the agent's when it comes back", () => {
    const project = thaw("stash");
    const turn = nextTurn(project);
    project.git("stash", "pop");
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
  });

  test("a conversation under way adopts the baseline of init", () => {
    const project = thaw("init");
    const start = stored(project, "init.json");
    expect(storeOf(project).read("init.json", Start)).toEqual(start);
    const { found } = project
      .write({ ...start.gateFiles, "a.js": FAULT })
      .conversation()
      .stop();
    expect(found.filter((one) => one.includes(".js:"))).toEqual(["dynamic-code-exec a.js:1"]);
  });

  test("an uninstall is told to the user", () => {
    const { told } = thaw("uninstall").conversation().send("ConfigChange");
    expect(told).toContain("`notyet uninstall` was run");
  });

  test("caches change no verdict", () => {
    const project = thaw("caches");
    const { found } = project.check("--all");
    expect(found).toHaveLength(2);
    expect(project.remove(STATE).check("--all").found).toEqual(found);
  });

  test("a running app is found and stopped", () => {
    const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
    const project = thaw("running", (files) => {
      const { data } = files["running/web.json"];
      data.url = data.url.replace(/\d+$/, server.port);
    });
    const { stdout } = project.run(["run", "--stop"]);
    server.stop(true);
    expect([stdout.includes("web"), storeOf(project).list("running")]).toEqual([true, []]);
  });
});

describe("what a later build added", () => {
  test("entries that are not understood hide no others, and are kept", () => {
    let foreign = [];
    const project = thaw("open", ({ "open.json": { data } }) => {
      const finding = { ...data[0].finding, gate: "licences", rule: "copyleft", file: "c.js" };
      foreign = [{ ...data[0], finding }, { as: "snoozed" }, null];
      data.unshift(...foreign);
    });
    const turn = nextTurn(project);
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
    project.write({ "a.js": SOUND, "b.js": SOUND });
    expect(turn.stop().code).toBe(0);
    expect(stored(project, "open.json")).toEqual(foreign);
    expect(project.read(REPORT)).toContain("copyleft");
  });

  test("fields of an open entry are kept", () => {
    const project = thaw("open", (files) => {
      for (const entry of files["open.json"].data)
        for (const part of [entry, entry.finding, entry.finding.identity]) part.later = 1;
    });
    const turn = nextTurn(project);
    turn.stop();
    expect(turn.stop("Shall I keep it?").told).toContain("paused");
    const kept = { later: 1, finding: { later: 1, identity: { later: 1 } } };
    expect(stored(project, "open.json")).toMatchObject([kept, kept]);
  });

  test("runs that are not understood hide no others, and are kept", () => {
    const project = thaw("runs", (files) => {
      const { data } = files[nameIn(files, "runs/")];
      data[0].later = 1;
      data.push({ at: "noon" });
    });
    project.write({ "a.js": SOUND });
    expect(project.conversation().stop().told).toContain("an old one stands");
    expect(firstIn(project, "runs")).toMatchObject([{ later: 1 }, { at: "noon" }, {}]);
  });

  test("fields of a session and of a goal are kept", () => {
    const project = thaw("goal", (files) => {
      for (const name of ["goal.json", nameIn(files, "sessions/")]) files[name].data.later = 1;
    });
    const turn = project.conversation();
    for (let stops = 0; stops < 4; stops++) turn.stop();
    turn.prompt();
    expect(stored(project, "goal.json")).toMatchObject({ later: 1, restsOn: expect.any(String) });
    expect(firstIn(project, "sessions").later).toBe(1);
  });
});
