import { expect, test } from "bun:test";
import { readChanges, verdictOn } from "./support/cases.ts";
import { Project } from "./support/project.ts";

test.each(readChanges("flows-in-a-file"))("%s", async (_, { after }, expected) => {
  const [[file, text]] = after;
  expect([...new Set(await verdictOn(file, text))]).toEqual(expected);
});

test.each(["flows-across-files", "templates", "go", "java"].flatMap(readChanges))(
  "%s",
  (_, { before, after, deleted }, expected) => {
    const project = Project.create(Object.fromEntries(before)).write(Object.fromEntries(after));
    for (const path of deleted.keys()) project.remove(path);
    const { findings, unchecked } = project.check("--gate", "security").report;
    expect([...new Set(findings.map(({ rule }) => rule)), ...unchecked]).toEqual(expected);
  },
);
