import type { CustomRule } from "../../config/custom-rules.ts";
import { scriptOf } from "../../languages/scripts.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingOf, type SourceFile } from "../findings.ts";

const LONGEST_MESSAGE = 400;

/** Runs the user's own rules. As in ast-grep, a rule applies only to files of its own language. */
export async function scanCustom(file: SourceFile, all: CustomRule[]): Promise<FileResult> {
  const script = await scriptOf(file.path, file.text);
  const [grammar] = script?.syntax.grammars ?? [];
  const rules = all.filter((rule) => rule.grammar === grammar && rule.covers(file.path));
  if (!script || !grammar || rules.length === 0) return { findings: [], unchecked: [] };

  const words = rules.flatMap(
    ({ matcher }) => JSON.stringify(matcher).match(/(?<![$\w])[a-zA-Z]\w+(?!\w*":)/g) ?? [],
  );
  const matters = (code: string): boolean => words.some((word) => code.includes(word));
  return withParsed(
    { ...script.syntax, grammars: [grammar] },
    script.text,
    matters,
    ({ root, unparsed }) => ({
      findings: rules.flatMap(({ id, matcher, message, note, rewrite, severity }) =>
        root
          .matches(matcher)
          .filter(({ node }, at, found) => found[at - 1]?.node.start !== node.start)
          .map(({ node, fill }) => {
            const span = { start: script.toFile(node.start), end: script.toFile(node.end) };
            const fault = {
              rule: id,
              span,
              message: fill(message).replace(/\s+/g, " ").trim().slice(0, LONGEST_MESSAGE),
              code: normalForm(node),
            };
            const fix =
              note?.replace(/\s+/g, " ").trim() ??
              (rewrite === undefined
                ? "Change the code as the message says."
                : `Write \`${rewrite}\`.`);
            // ast-grep indents a replacement as deeply as the line on which it starts.
            const indent =
              /^[ \t]*/.exec(file.lines.textOf(file.lines.lineAt(span.start)))?.[0] ?? "";
            const edit =
              rewrite !== undefined && file.text.slice(span.start, span.end) === node.text
                ? {
                    ...span,
                    text: fill(rewrite.replace(/\n$/, "").replaceAll("\n", `\n${indent}`)),
                  }
                : undefined;
            return {
              ...findingOf(file, fault, {
                gate: "security",
                severity: severity === "off" ? "warn" : severity,
                fix,
              }),
              edit,
            };
          }),
      ),
      unchecked: unparsed.map(({ start, end }) => ({
        file: file.path,
        cause:
          `the code at line ${file.lines.lineAt(script.toFile(start))} does not parse, ` +
          "so your own rules could not read it",
        code: digest(script.text.slice(start, end)),
      })),
    }),
  );
}
