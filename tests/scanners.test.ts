import { expect, test } from "bun:test";
import { BUILDS } from "./support/builds.ts";
import { readCases, rulesWithCases } from "./support/cases.ts";
import { FAULT, Project } from "./support/project.ts";

const reportOf = (project, build) => {
  const { gates, ...report } = new Project(project.root, BUILDS[build]).check("--all").report;
  return report;
};

test.each(rulesWithCases().map(({ id }) => id))(
  "both scanners give the same findings on the cases of %s, also after emoji and with CRLF",
  (rule) => {
    const cases = readCases(rule);
    const awkward = (text) =>
      text.replace(/^(const|let|export) /gm, "/* 😀é */ $&").replaceAll("\n", "\r\n");
    const files = cases.flatMap(({ file, text }, at) => [
      [`plain${at}/${file}`, text],
      [`awkward${at}/${file}`, awkward(text)],
    ]);
    const project = Project.create(null).write({
      ...Object.fromEntries(files),
      ".claude/notyet.yaml": cases[0].config,
    });
    const native = reportOf(project, "binary");
    expect(native.findings.filter((finding) => finding.rule === rule).length).toBeGreaterThan(0);
    expect(reportOf(project, "wasm")).toEqual(native);
  },
);

test.each(Object.keys(BUILDS))("%s counts columns in UTF-16 units", (build) => {
  const line = 'const mood = "😀😀é"; eval(mood + location.hash);';
  const project = Project.create(null).write({
    "a.js": `// 😀\r\n${line}\r\n`,
    "b.ts": `${line}\n`,
    "c.tsx": `\uFEFF${line}`,
  });
  const column = line.indexOf("eval") + 1;
  expect(reportOf(project, build).findings).toMatchObject([
    { line: 2, column },
    { line: 1, column },
    { line: 1, column },
  ]);
});

test.each([
  ["binary", "native, because the addon loads"],
  ["wasm", "WASM, because NOTYET_ENGINE=wasm is set"],
  ["node", "WASM, because this is the portable build (portable build on Node"],
  ["deno", "on Deno"],
  ["bun", "on Bun"],
])("%s says which scanner it uses and why", (build, answer) => {
  expect(
    Project.create(null, { build: BUILDS[build] }).run(["doctor", "--scanner"]).stdout,
  ).toContain(answer);
});

test("a misspelt NOTYET_ENGINE is named, and is no pass", () => {
  const run = Project.create()
    .write({ "a.js": FAULT })
    .run(["check"], { env: { NOTYET_ENGINE: "wsam" } });
  expect(run).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("NOTYET_ENGINE is `wsam`"),
  });
});
