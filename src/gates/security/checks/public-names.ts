import type { Finding } from "../../../model/finding.ts";
import { isServerSecretName } from "../../../secrets/names.ts";
import { findingOf, type SourceFile } from "../../findings.ts";

/**
 * Bundlers copy every environment variable with one of these prefixes into the code that browsers
 * download.
 */
export const PUBLIC_PREFIX =
  /\b(?:NEXT_PUBLIC|VITE|REACT_APP|EXPO_PUBLIC|NUXT_PUBLIC|GATSBY|VUE_APP|PUBLIC)_/;
const PUBLIC_NAME = new RegExp(`^${PUBLIC_PREFIX.source}(\\w+)$`);

export const isPublicName = (name: string): boolean => PUBLIC_NAME.test(name);

export function isPublicSecretName(name: string): boolean {
  return isServerSecretName(PUBLIC_NAME.exec(name)?.[1] ?? "");
}

export function publicSecretMessage(name: string): string {
  return (
    `\`${name}\` has a public prefix, ` +
    "so the bundler copies this secret into the code that every visitor downloads"
  );
}

const ENV_FILE = /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env|\.envrc|\.dev\.vars)$/;
const ENV_LINE = /^([ \t]*(?:export[ \t]+)?)(\w+)[ \t]*=(.*)$/gm;

export function scanEnvFile(file: SourceFile): Finding[] {
  if (!ENV_FILE.test(file.path)) return [];
  return [...file.text.matchAll(ENV_LINE)].flatMap((match) => {
    const [line, indent = "", name = "", value = ""] = match;
    const copiesSecret = [...value.matchAll(/\$\{?(\w+)/g)].some(
      ([, other = ""]) => !isPublicName(other) && isServerSecretName(other),
    );
    if (!isPublicSecretName(name) && !(isPublicName(name) && copiesSecret)) return [];
    const span = { start: match.index + indent.length, end: match.index + line.length };
    return [
      findingOf(file, {
        rule: "secret-in-client-bundle",
        span,
        message: publicSecretMessage(name),
        code: name,
      }),
    ];
  });
}
