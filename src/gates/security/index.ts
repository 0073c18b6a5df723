import type { Policy } from "../../config/policy.ts";
import type { Config } from "../../config/schema.ts";
import { isTestFile } from "../../syntax/languages.ts";
import { holdsCode } from "../../syntax/scripts.ts";
import { type FileResult, merged, type SourceFile } from "../findings.ts";
import { scanEnvFile } from "./checks/public-names.ts";
import { scanSecrets } from "./secrets.ts";
import { scanTlsSwitch } from "./tls-switch.ts";

const WORKFLOW = /(?:^|\/)(?:\.github\/workflows\/[^/]+|action)\.ya?ml$/;

async function scanOtherText(file: SourceFile): Promise<FileResult> {
  const isWorkflow = WORKFLOW.test(file.path) && file.text.includes("${{");
  const { findings = [], unchecked = [] } = isWorkflow ? (await import("./workflow.ts")).scanWorkflow(file) : {};
  return { findings: [...findings, ...scanEnvFile(file), ...scanTlsSwitch(file)], unchecked };
}

async function scanBuiltIn(file: SourceFile, config: Config): Promise<FileResult> {
  const secrets = scanSecrets(file);
  if (isTestFile(file.path)) return { findings: secrets, unchecked: [] };
  const others = holdsCode(file.path)
    ? await (await import("./code.ts")).scanCode(file, config.security)
    : await scanOtherText(file);

  // Where a name or a default is at fault only for the secret that it holds, one finding says so.
  const repeatsSecret = ({ rule, span }: FileResult["findings"][number]): boolean =>
    rule.startsWith("secret-") && secrets.some((secret) => secret.span.start >= span.start && secret.span.end <= span.end);
  return { findings: [...secrets, ...others.findings.filter((finding) => !repeatsSecret(finding))], unchecked: others.unchecked };
}

export async function scanSecurity(file: SourceFile, { config, customRules }: Policy): Promise<FileResult> {
  const rules = customRules.filter(({ id, severity }) => (config.rules[id] ?? severity) !== "off");
  const own = rules.length > 0 && holdsCode(file.path) ? [await (await import("./custom.ts")).scanCustom(file, rules)] : [];
  return merged([await scanBuiltIn(file, config), ...own]);
}
