import type { ProjectFiles } from "../contract/imports.ts";

/**
 * Nothing in an import names its artifact, and starters exist to bring others along. So only
 * libraries that a project is expected to ask for by name are known here.
 */
const ARTIFACTS: Record<string, string> = {
  "com.auth0.jwt": "java-jwt",
  "com.github.benmanes.caffeine": "caffeine",
  "com.google.common": "guava",
  "com.google.gson": "gson",
  "com.opencsv": "opencsv",
  "io.jsonwebtoken": "jjwt",
  "io.vavr": "vavr",
  lombok: "lombok",
  okhttp3: "okhttp",
  "org.apache.commons.collections4": "commons-collections4",
  "org.apache.commons.csv": "commons-csv",
  "org.apache.commons.io": "commons-io",
  "org.apache.commons.lang3": "commons-lang3",
  "org.apache.commons.text": "commons-text",
  "org.apache.pdfbox": "pdfbox",
  "org.apache.poi": "poi",
  "org.joda.time": "joda-time",
  "org.jsoup": "jsoup",
  "org.mapstruct": "mapstruct",
  "org.modelmapper": "modelmapper",
  retrofit2: "retrofit",
};
const MANIFEST = /(?:^|\/)pom\.xml$|\.gradle(?:\.kts)?$|\.versions\.toml$/;
const PARENT = /<parent>[\s\S]*?<artifactId>([^<]+)[\s\S]*?<\/parent>/;

/** The words of all build files. Undefined where they do not show all that is declared. */
export function declarationsIn(files: ProjectFiles): string | undefined {
  const texts = files
    .paths()
    .filter((path) => MANIFEST.test(path))
    .map((path) => (files.text(path) ?? "").replace(/<!--[\s\S]*?-->|^\s*(?:\/\/|#).*/gm, ""));
  const own = texts.map((text) => text.replace(PARENT, "")).join("\n");
  const hasUnseenParent = texts
    .flatMap((text) => PARENT.exec(text)?.[1] ?? [])
    .some((name) => name !== "spring-boot-starter-parent" && !own.includes(`>${name}<`));
  const takesJars = /\bfileTree\b/.test(own);
  return texts.length === 0 || hasUnseenParent || takesJars ? undefined : own.toLowerCase();
}

export function undeclaredArtifact(
  specifier: string,
  declarations: () => string | undefined,
): string | undefined {
  const [, artifact] =
    Object.entries(ARTIFACTS).find(([name]) => specifier.startsWith(`${name}.`)) ?? [];
  const word = new RegExp(`(?<![a-z])${artifact}`);
  return artifact && !word.test(declarations() ?? artifact) ? artifact : undefined;
}
