import { causeOf } from "../../../../model/failure.ts";
import type { Unchecked } from "../../../../model/finding.ts";
import { Lines } from "../../../../model/lines.ts";
import { digest } from "../../../../system/digest.ts";
import type { FileResult } from "../../../findings.ts";
import { TIME_RAN_OUT } from "../../../gate.ts";
import { RULE, type Version } from "../version.ts";
import { Catalog, type Doubt } from "./catalog.ts";
import type { Database } from "./databases.ts";
import { policyFaults, tableFaults } from "./faults.ts";
import { loadParser } from "./parser.ts";
import { replay } from "./replay.ts";

/** A file with none of these only holds data, and may be large. */
const HAS_EFFECT = /\b(?:create|alter|drop|grant|revoke|select|call|perform)\s/i;

function gapOf({ place, text, reason, tables }: Doubt): Unchecked {
  const { file, span } = place;
  const line = file.lines.lineAt(span.start);
  return {
    file: file.path,
    cause: `the SQL at line ${line} ${reason}, and may bear on row-level security`,
    // An old statement that now hides one more table is a new gap.
    code: digest([text.replace(/\s+/g, " "), ...tables.map((one) => one.firstName)].join("\0")),
  };
}

function applyFile(path: string, version: Version, catalog: Catalog): Unchecked[] {
  const content = version.read(path);
  const gap = (cause: string, code: string): Unchecked[] => [
    { file: path, cause, code: digest(code) },
  ];
  if (content.kind === "unreadable") return gap(content.cause, path);
  if (content.kind === "binary")
    return gap("it is a migration but holds NUL bytes; save it as UTF-8", path);
  if (content.kind === "absent" || !HAS_EFFECT.test(content.text)) return [];
  try {
    replay({ path, text: content.text, lines: new Lines(content.text) }, catalog);
    return [];
  } catch (error) {
    return gap(`the SQL parser failed on it: ${causeOf(error)}`, content.text);
  }
}

/** Applies a database's migrations in order, and judges the state in which they leave it. */
export async function scanDatabase(
  { api, migrations }: Database,
  version: Version,
  deadline: number,
): Promise<FileResult> {
  await loadParser();
  const catalog = new Catalog(api);
  const unchecked: Unchecked[] = [];
  if (api.brokenConfig) {
    const cause = "it is not valid TOML, so only the default schemas count as served";
    unchecked.push({ file: api.brokenConfig, cause, code: api.brokenConfig });
  }
  for (const path of migrations) {
    if (Date.now() > deadline)
      return { findings: [], unchecked: [{ check: RULE, cause: TIME_RAN_OUT }] };
    unchecked.push(...applyFile(path, version, catalog));
  }
  const findings = [...catalog.tables.values()].flatMap((table) => {
    const mayYetClose = version.isPartial && table.security === "never-on";
    return [...(mayYetClose ? [] : tableFaults(table, catalog)), ...policyFaults(table, catalog)];
  });
  return { findings, unchecked: [...unchecked, ...catalog.doubts.map(gapOf)] };
}
