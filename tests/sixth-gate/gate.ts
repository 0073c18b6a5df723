import { findingOf } from "../../src/gates/findings.ts";
import { Lines } from "../../src/model/lines.ts";

const MANUAL = { gate: "notes", severity: "block", fix: "Do it, or drop the note." };

async function scan(path, { text = "" }) {
  const file = { path, text, lines: new Lines(text) };
  const findings = [...text.matchAll(/TODO \w+/g)].map(({ 0: code, index: start }) =>
    findingOf(
      file,
      { rule: "note-left", span: { start, end: start + code.length }, message: code, code },
      MANUAL,
    ),
  );
  return { findings, unchecked: [] };
}

export const notes = {
  name: "notes",
  stage: "static",
  compares: "files",
  waivers: "applied",
  check: async () => ({ scan }),
};
