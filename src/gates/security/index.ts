import type { Policy } from "../../config/policy.ts";
import type { Config } from "../../config/schema.ts";
import { isTestFile } from "../../languages/index.ts";
import { holdsCode, scriptOf } from "../../languages/scripts.ts";
import { withoutDocs } from "../../syntax/repair.ts";
import { takesShortcuts } from "../../system/self.ts";
import { type FileResult, merged, type SourceFile } from "../findings.ts";
import { scanEnvFile } from "./checks/public-names.ts";
import { detectorsFor, patternsIn } from "./prefilter.ts";
import type { CodeResult } from "./project/dependents.ts";
import type { Scope } from "./project/focus.ts";
import type { ProjectView } from "./project/view.ts";
import { scanSecrets } from "./secrets.ts";
import { scanTlsSwitch } from "./tls-switch.ts";

const WORKFLOW = /(?:^|\/)(?:\.github\/workflows\/[^/]+|action)\.ya?ml$/;

async function scanOtherText(file: SourceFile): Promise<FileResult> {
  const isWorkflow = WORKFLOW.test(file.path) && file.text.includes("${{");
  const { findings = [], unchecked = [] } = isWorkflow
    ? (await import("./workflow.ts")).scanWorkflow(file)
    : {};
  return { findings: [...findings, ...scanEnvFile(file), ...scanTlsSwitch(file)], unchecked };
}

export type ScriptScan = (file: SourceFile) => Promise<FileResult>;

/** With no view of its project, a file is judged as if it stood alone. */
export async function scanScript(
  file: SourceFile,
  { security }: Config,
  view?: () => Promise<ProjectView>,
  scope?: () => Promise<Scope>,
): Promise<CodeResult> {
  const script = await scriptOf(file.path, file.text);
  if (!script) return merged([]);
  const code = takesShortcuts() ? withoutDocs(script.text) : script.text;
  const [patterns, detectors] = [
    patternsIn(script.syntax.family, code),
    detectorsFor(code, security),
  ];
  return patterns.length + detectors.size > 0
    ? (await import("./code.ts")).scanCode(
        file,
        script,
        patterns,
        detectors,
        security,
        await view?.(),
        (await scope?.()) ?? {},
      )
    : merged([]);
}

async function scanBuiltIn(file: SourceFile, scanCode: ScriptScan): Promise<FileResult> {
  const secrets = scanSecrets(file);
  if (isTestFile(file.path)) return { findings: secrets, unchecked: [] };
  const others = holdsCode(file.path) ? await scanCode(file) : await scanOtherText(file);

  // Where a name or a default is at fault only for the secret that it holds, one finding says so.
  const repeatsSecret = ({ rule, span }: FileResult["findings"][number]): boolean =>
    rule.startsWith("secret-") &&
    secrets.some((secret) => secret.span.start >= span.start && secret.span.end <= span.end);
  return {
    findings: [...secrets, ...others.findings.filter((finding) => !repeatsSecret(finding))],
    unchecked: others.unchecked,
  };
}

export async function scanSecurity(
  file: SourceFile,
  { config, customRules }: Policy,
  scanCode: ScriptScan = (own) => scanScript(own, config),
): Promise<FileResult> {
  const rules = customRules.filter(({ id, severity }) => (config.rules[id] ?? severity) !== "off");
  const own =
    rules.length > 0 && holdsCode(file.path)
      ? [await (await import("./custom.ts")).scanCustom(file, rules)]
      : [];
  return merged([await scanBuiltIn(file, scanCode), ...own]);
}
