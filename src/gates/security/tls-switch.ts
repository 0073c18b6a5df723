import type { Finding } from "../../model/finding.ts";
import { regex } from "../../model/regex.ts";
import { findingOf, type SourceFile } from "../findings.ts";

const SETS_ENVIRONMENT = regex`
  (?:^|\/)(?:\.env[\w.-]*|[\w.-]*(?:Dockerfile|Containerfile|Makefile|Procfile)[\w.-]*
  |package\.json|[^/]+\.(?:env|sh|bash|ya?ml|toml))$
`;
const SWITCH =
  /(?<!`)\bNODE_TLS_REJECT_UNAUTHORIZED["']?(?:\s*[=:]\s*|[ \t]+|\s+value:\s*)\\?["']?0\b/g;
/** A comment, or a script that runs the tests. */
const HARMLESS_LINE = /^\s*#|^\s*"(?:pre|post)?(?:test|e2e)[\w:-]*"\s*:/;

/**
 * The environment variable that turns certificate checks off, in the files that start a program.
 */
export function scanTlsSwitch(file: SourceFile): Finding[] {
  if (!SETS_ENVIRONMENT.test(file.path) || /\.test$/.test(file.path)) return [];
  return [...file.text.matchAll(SWITCH)]
    .filter(({ index }) => !HARMLESS_LINE.test(file.lines.textOf(file.lines.lineAt(index))))
    .map(({ index, 0: text }) =>
      findingOf(file, {
        rule: "tls-verification-off",
        span: { start: index, end: index + text.length },
        message: "certificate verification is turned off for the whole process",
        code: "NODE_TLS_REJECT_UNAUTHORIZED",
      }),
    );
}
