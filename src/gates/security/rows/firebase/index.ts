import { posix } from "node:path";
import { isTestFile } from "../../../../languages/index.ts";
import { textOf } from "../../../../model/change.ts";
import type { Finding } from "../../../../model/finding.ts";
import { Lines } from "../../../../model/lines.ts";
import { digest } from "../../../../system/digest.ts";
import { type FileResult, findingOf, merged, type SourceFile } from "../../../findings.ts";
import { FIREBASE_RULES, REALTIME_RULES } from "../file-names.ts";
import { RULE, type Version } from "../version.ts";
import { type Allowance, judge } from "./conditions.ts";
import { realtimeAllowances } from "./realtime.ts";
import { allowancesIn } from "./rules-language.ts";
import { BadSyntax } from "./tokens.ts";

const USUAL_NAME = /^(?:firestore\.rules|storage\.rules|database\.rules\.json)$/;
const FIX =
  "Allow a write only to the user whose data it is, as in `request.auth.uid == userId` " +
  "(`auth.uid === $uid` in the Realtime Database).";

/** A file that firebase.json passes over for another is for the emulator or for tests. */
function isDeployed(path: string, { read }: Version): boolean {
  const name = posix.basename(path);
  const config = textOf(read(posix.join(posix.dirname(path), "firebase.json"))) ?? "";
  if (config.includes(name)) return true;
  if (isTestFile(path) || /[._-](?:test|emulator)s?[._-]/.test(name)) return false;
  return USUAL_NAME.test(name) || !config.includes('"rules"');
}

function faultsOf(file: SourceFile, allowance: Allowance): Finding[] {
  const { place, writes, condition, functions, span } = allowance;
  const { holds, limits } = judge(condition, functions);
  if (!holds || writes.length === 0) return [];
  const what = writes.length === 3 ? "write" : writes.join(" and ");
  const why = limits.length > 0 ? ": the rule asks only what time it is" : "";
  const finding = findingOf(file, {
    rule: RULE,
    span,
    message: `anyone may ${what} at \`${place}\` with no login${why}`,
    code: `${allowance.service} ${place.replace(/\{\w+|\$\w+/g, "*")}`,
    // A later date opens the data anew.
    parts: [...writes, limits.join() || "always"],
  });
  return [{ ...finding, fix: FIX }];
}

function scanRules(path: string, version: Version): FileResult {
  const content = version.read(path);
  if (content.kind === "unreadable")
    return { findings: [], unchecked: [{ file: path, cause: content.cause, code: path }] };
  const text = textOf(content) ?? "";
  const isRealtime = REALTIME_RULES.test(path);
  const mark = isRealtime ? /"\.write"/ : /\bservice\s+(?:cloud\.firestore|firebase\.storage)\b/;
  if (!mark.test(text) || !isDeployed(path, version)) return merged([]);
  const file = { path, text, lines: new Lines(text) };
  try {
    const allowances = isRealtime ? realtimeAllowances(text) : allowancesIn(text);
    return { findings: allowances.flatMap((one) => faultsOf(file, one)), unchecked: [] };
  } catch (error) {
    if (!(error instanceof BadSyntax)) throw error;
    const cause = `its rules cannot be parsed at line ${file.lines.lineAt(error.offset)}`;
    return { findings: [], unchecked: [{ file: path, cause, code: digest(text) }] };
  }
}

export function scanFirebase(version: Version): FileResult {
  return merged(
    version.paths
      .filter((path) => FIREBASE_RULES.test(path) || REALTIME_RULES.test(path))
      .map((path) => scanRules(path, version)),
  );
}
