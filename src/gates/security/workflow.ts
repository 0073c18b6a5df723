import { isMap, isScalar, parseDocument, visit } from "yaml";
import type { Finding } from "../../model/finding.ts";
import { regexWith } from "../../model/regex.ts";
import { type FileResult, findingOf, type SourceFile } from "../findings.ts";

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;
const OUTSIDERS_TEXT = regexWith("i")`
  \bgithub\.(?:head_ref\b|event\.(?:(?:issue|pull_request|discussion|comment|review
  |review_comment)\.(?:title|body)|pull_request\.head\.
  (?:ref|label|repo\.(?:default_branch|description|homepage))
  |(?:workflow_run\.)?(?:head_commit|commits\.[*\d]+)\.
  (?:message|(?:author|committer)\.(?:name|email))
  |workflow_run\.(?:head_branch|display_title|pull_requests\.[*\d]+\.head\.ref)
  |pages\.[*\d]+\.(?:page_name|title))\b)
  |\btojson\(\s*github(?:\.event(?:\.(?:issue|pull_request|comment|commits))?)?\s*\)
`;
/** The parts of an expression that give only true or false. */
const TEST = regexWith("gi")`
  \b(?:contains|startsWith|endsWith)\((?:[^()]|\([^()]*\))*\)
  |[\w.*-]+\s*[=!]=\s*(?:'[^']*'|[\w.*-]+)|'[^']*'\s*[=!]=\s*[\w.*-]+
`;

/** The context in an expression whose text an outsider writes, if its value can be that text. */
function outsidersText(
  expression: string,
  variable: (name: string) => string | undefined,
): string | undefined {
  const value = expression.replace(/\[\s*'?([\w*-]+)'?\s*\]/g, ".$1").replace(TEST, "");
  const viaVariable = [...value.matchAll(/\benv\.(\w+)/g)].find(([, name = ""]) =>
    [...(variable(name) ?? "").matchAll(EXPRESSION)].some(([, inner = ""]) =>
      outsidersText(inner, () => undefined),
    ),
  );
  return OUTSIDERS_TEXT.exec(value)?.[0] ?? viaVariable?.[0];
}

export function scanWorkflow(file: SourceFile): FileResult {
  const document = parseDocument(file.text, { uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const cause = `it is not valid YAML at line ${file.lines.lineAt(error.pos[0])}`;
    return { findings: [], unchecked: [{ file: file.path, cause }] };
  }
  const findings: Finding[] = [];
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (
        !isScalar(key) ||
        !isScalar(value) ||
        !value.range ||
        (key.value !== "run" && key.value !== "script")
      )
        return;
      const variable = (name: string): string | undefined =>
        ancestors
          .map((holder) => (isMap(holder) ? holder.getIn(["env", name]) : undefined))
          .findLast((given) => typeof given === "string");
      const [from, to] = value.range;
      for (const { 0: whole, 1: expression = "", index } of file.text
        .slice(from, to)
        .matchAll(EXPRESSION)) {
        const context = outsidersText(expression, variable);
        if (!context) continue;
        const span = { start: from + index, end: from + index + whole.length };
        const harm = "is pasted into the script before it runs";
        const message = `\`${context}\`, which an outsider writes, ${harm}`;
        findings.push(
          findingOf(file, { rule: "workflow-injection", span, message, code: context }),
        );
      }
    },
  });
  return { findings, unchecked: [] };
}
