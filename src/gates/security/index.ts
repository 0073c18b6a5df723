import type { Config } from "../../config/schema.ts";
import { isTestFile } from "../../syntax/languages.ts";
import { holdsCode } from "../../syntax/scripts.ts";
import type { FileResult, SourceFile } from "../findings.ts";
import { scanEnvFile } from "./checks/public-names.ts";
import { scanSecrets } from "./secrets.ts";

export async function scanSecurity(file: SourceFile, config: Config): Promise<FileResult> {
  const secrets = scanSecrets(file);
  if (isTestFile(file.path)) return { findings: secrets, unchecked: [] };
  const others = holdsCode(file.path)
    ? await (await import("./code.ts")).scanCode(file, config.security.sanitizers)
    : { findings: scanEnvFile(file), unchecked: [] };

  // Where a name or a default is at fault only for the secret that it holds, one finding says so.
  const repeatsSecret = ({ rule, span }: FileResult["findings"][number]): boolean =>
    rule.startsWith("secret-") && secrets.some((secret) => secret.span.start >= span.start && secret.span.end <= span.end);
  return { findings: [...secrets, ...others.findings.filter((finding) => !repeatsSecret(finding))], unchecked: others.unchecked };
}
