import type { Policy } from "../../config/policy.ts";
import { holdsCode } from "../../languages/scripts.ts";
import type { Content } from "../../model/change.ts";
import { causeOf, TooComplex } from "../../model/failure.ts";
import { Lines } from "../../model/lines.ts";
import type { FileResult } from "../findings.ts";
import { withSeverities } from "../severities.ts";
import { applyWaivers } from "../waivers.ts";
import { type ScriptScan, scanSecurity } from "./index.ts";
import { scanSecrets } from "./secrets.ts";

/**
 * Every static finding in one version of one file, with waivers marked and the policy's severities
 * set.
 */
export async function scanFile(
  path: string,
  content: Content,
  policy: Policy,
  scanCode?: ScriptScan | "secrets",
): Promise<FileResult> {
  const skipped = (cause?: string): FileResult => ({
    findings: [],
    unchecked: cause ? [{ file: path, cause }] : [],
  });
  if (content.kind === "absent") return skipped();
  if (content.kind === "unreadable") return skipped(content.cause);
  if (content.kind === "binary")
    return skipped(
      holdsCode(path) ? "it is named like code but holds NUL bytes; save it as UTF-8" : undefined,
    );

  const file = { path, text: content.text, lines: new Lines(content.text) };
  let result: FileResult;
  try {
    result = await applyWaivers(
      file,
      scanCode === "secrets"
        ? { findings: scanSecrets(file), unchecked: [] }
        : await scanSecurity(file, policy, scanCode),
    );
  } catch (error) {
    // One file that trips the scanner must not cost the findings of the others, nor its own
    // secrets.
    result = {
      ...skipped(
        error instanceof TooComplex ? error.message : `the scanner failed on it: ${causeOf(error)}`,
      ),
      findings: scanSecrets(file),
    };
  }
  return { findings: withSeverities(result.findings, policy), unchecked: result.unchecked };
}
