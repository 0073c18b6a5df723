import type { Finding } from "../model/finding.ts";
import { digest } from "../system/digest.ts";

/** An id for each finding that stays the same when lines move. Nothing of a secret goes into it. */
export function fingerprintsOf(findings: Finding[]): string[] {
  const counts = new Map<string, number>();
  return findings.map(({ rule, file, identity, secret }) => {
    const key = `${rule}\0${file}\0${secret?.label ?? identity.code}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return digest(`${key}\0${counts.get(key)}`);
  });
}
