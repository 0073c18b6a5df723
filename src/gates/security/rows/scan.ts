import { textOf } from "../../../model/change.ts";
import { Lines } from "../../../model/lines.ts";
import { groupBy } from "../../../model/maps.ts";
import { type FileResult, merged } from "../../findings.ts";
import { applyWaivers } from "../../waivers.ts";
import { scanFirebase } from "./firebase/index.ts";
import { databasesOf } from "./sql/databases.ts";
import type { Version } from "./version.ts";

/** All that one version of a project leaves open, with waivers marked. */
export async function scanRows(version: Version, deadline: number): Promise<FileResult> {
  const results = [scanFirebase(version)];
  for (const database of databasesOf(version))
    results.push(await (await import("./sql/index.ts")).scanDatabase(database, version, deadline));

  const { findings, unchecked } = merged(results);
  const waived = [...groupBy(findings, ({ file }) => file)].map(([path, own]) => {
    const text = textOf(version.read(path)) ?? "";
    return applyWaivers({ path, text, lines: new Lines(text) }, { findings: own, unchecked: [] });
  });
  return { findings: merged(await Promise.all(waived)).findings, unchecked };
}
