import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type Report, type Run, WrongCode } from "./suite.ts";

/** What notyet's own reporters write. */
const Line = v.union([
  v.object({
    file: v.string(),
    name: v.string(),
    status: v.picklist(["passed", "failed", "skipped"]),
  }),
  v.object({ broken: v.string() }),
  v.object({ original: v.string() }),
  v.object({ ended: v.literal(true) }),
]);

/** Undefined for a run that did not come to its end. */
export function readLines(text: string | undefined): Report | undefined {
  const report: Report = { tests: [], brokenFiles: [] };
  let hasEnded = false;
  for (const written of (text ?? "").split("\n").filter(Boolean)) {
    const line = v.parse(Line, JSON.parse(written));
    if ("original" in line) throw new WrongCode(`the copy's tests imported ${line.original}`);
    if ("ended" in line) hasEnded = true;
    else if ("broken" in line) report.brokenFiles.push(line.broken);
    else report.tests.push(line);
  }
  return hasEnded ? report : undefined;
}

/** Writes a reporter beside the report, and gives its path. */
export function placeReporter({ scratch }: Pick<Run, "scratch">, name: string, code: string) {
  const path = join(scratch, name);
  writeFileSync(path, code);
  return path;
}

/** The start of a CommonJS reporter. */
export const WRITE_LINE = `
const path = require("node:path").join(__dirname, "report");
const write = (line) => require("node:fs").appendFileSync(path, JSON.stringify(line) + "\\n");
`;
