import type { Finding } from "../../model/finding.ts";
import { findSecrets } from "../../secrets/find.ts";
import { findingOf, type SourceFile } from "../findings.ts";

const LOCKFILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[\w-]+\.lock)$/;

export function scanSecrets(file: SourceFile): Finding[] {
  // A lockfile is full of checksums under package names such as `js-tokens`.
  const secrets = findSecrets(file.text).filter(
    ({ label }) => label !== "random-looking secret" || !LOCKFILE.test(file.path),
  );
  return secrets.map(({ start, end, label, provider }) => {
    const code = file.text.slice(start, end).replace(/\\n|[\s"'`+,]/g, "");
    const fault = {
      rule: "hardcoded-secret",
      span: { start, end },
      message: `${label} written into the file`,
      code,
    };
    return { ...findingOf(file, fault), secret: { label, provider } };
  });
}
