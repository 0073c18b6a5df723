import type { Finding } from "../../model/finding.ts";
import { findingOf } from "../findings.ts";
import type { Edit } from "./edits.ts";

/** A finding on the first changed line that holds the key. */
export function loosenedAt(edit: Edit, key: string, message: string): Finding {
  const firstChanged = edit.text
    .split("\n")
    .findIndex((line) => line.includes(key) && !edit.before.includes(line));
  const start =
    firstChanged >= 0 ? edit.lines.startOf(firstChanged + 1) : Math.max(0, edit.text.indexOf(key));
  return findingOf(edit, {
    rule: "check-loosened",
    span: { start, end: start },
    message,
    code: `${edit.path} ${message}`,
  });
}
