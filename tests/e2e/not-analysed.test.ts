import { expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { Project, SOUND } from "../support/project.ts";

const RUBY = { "a.rb": "puts 1\n", "b.rb": "puts 2\n", "lib/c.rake": "task :c\n" };
const SENTENCE = "3 Ruby files: only secrets were checked.";

test("a stop says once that code was not analysed, lets the agent go, and is not called verified", () => {
  const project = Project.create();
  const turn = project.turn();
  project.write({ ...RUBY, "a.js": SOUND });
  const { ending, told } = turn.stop();
  expect(ending).toBe("told");
  expect(told).toEndWith(`the checks passed, but not all code was analysed. ${SENTENCE}`);
  turn.prompt();
  project.write({ "b.js": SOUND });
  expect(turn.stop().ending).toBe("silent");
});

test("check tells it in each format, and passes even when strict", () => {
  const project = Project.create().write(RUBY);
  const { code, report } = project.check("--strict");
  expect([code, report.verdict]).toEqual([0, "pass"]);
  expect(report.notAnalysed).toEqual([{ language: "Ruby", files: 3 }]);
  for (const format of ["text", "github"])
    expect(project.run(["check", "--format", format]).stdout).toContain(SENTENCE);
  expect(project.check("--gate", "architecture").report.notAnalysed).toEqual([]);
  project.write({ "a.rb": `KEY = "${anthropicKey()}"\n` });
  expect(project.check().found).toEqual(["hardcoded-secret a.rb:1"]);
});

test("only source counts: no data, styles, build launchers, or deleted and ignored files", () => {
  const project = Project.create({
    ".claude/notyet.yaml": "ignore: [vendor]\n",
    ".gitignore": "out\n",
    "old.php": "<?php\n",
  });
  const others = "a.json a.md a.css a.go vendor/a.c out/a.rs build.gradle.kts gradlew.bat LICENSE";
  project.remove("old.php").write({
    ...Object.fromEntries(others.split(" ").map((name) => [name, "\n"])),
    mvnw: "#!/bin/sh\n",
    "bin/deploy": "#!/usr/bin/env bash\n",
    "run.sh": "true\n",
    "Main.KT": "fun main() {}\n",
  });
  expect(project.check().report.notAnalysed).toEqual([
    { language: "shell", files: 2 },
    { language: "Kotlin", files: 1 },
  ]);
});

test("init and doctor say which gates read the project's languages", () => {
  const project = Project.create({ ...RUBY, "a.py": "", "A.java": "" });
  for (const command of ["init", "doctor"]) {
    const { code, stdout } = project.run([command]);
    expect(code).toBe(0);
    expect(stdout).toContain("Python: read by security, architecture, integrity and review.");
    expect(stdout).toMatch(/Java: read by security.*; not by /);
    expect(stdout).toContain("3 Ruby files: only secrets are checked.");
    expect(stdout).not.toMatch(/TypeScript:|shell/);
  }
});
