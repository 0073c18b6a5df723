import { reviewRules } from "../../../generated/review-rules.ts";
import { programOf } from "../../flow/index.ts";
import { isTestFile } from "../../languages/index.ts";
import { holdsCode, isMarkup, scriptOf } from "../../languages/scripts.ts";
import type { Finding } from "../../model/finding.ts";
import { regexWith } from "../../model/regex.ts";
import { EFFORTS, type Effort } from "../../model/rule.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingOf, type SourceFile } from "../findings.ts";
import * as bugs from "./bugs.ts";
import type { Remark, Reviewer, Surroundings } from "./rule.ts";
import * as signals from "./signals.ts";
import * as simplify from "./simplify.ts";
import * as unused from "./unused.ts";

/** A rule that is not listed here reports all that its `match` finds. */
const REVIEWERS: Record<string, Reviewer> = {
  "unawaited-call": bugs.unawaitedCall,
  "swallowed-error": bugs.swallowedError,
  "identical-branches": bugs.identicalBranches,
  "mutable-default": bugs.mutableDefault,
  "leftover-debugger": bugs.leftoverDebugger,
  "not-implemented": bugs.notImplemented,
  "duplicate-key": bugs.duplicateKey,
  "unused-import": unused.unusedImport,
  "unused-variable": unused.unusedVariable,
  "unused-function": unused.unusedFunction,
  "needless-nesting": simplify.needlessNesting,
  "needless-wrapper": simplify.needlessWrapper,
  "commented-out-code": simplify.commentedOutCode,
  "text-as-html": simplify.textAsHtml,
  "dynamic-path": signals.dynamicPath,
  "dynamic-url": signals.dynamicUrl,
  "dynamic-regex": signals.dynamicRegex,
  "secret-in-log": signals.secretInLog,
  "debug-mode": signals.debugMode,
};
const NOT_FOR_TESTS = /^(?:dynamic-|secret-|debug-|unguarded-|swallowed-|mutable-)/;
const GENERATED = /@generated|auto-?generated|automatically generated|do not edit/i;
const BUILT_FILE = /(?:^|\/)(?:dist|vendor|_*generated_*)\/|[.-](?:min|bundle|gen)\.\w+$/;
/** A link to a source map, or the module loader of Browserify, webpack or esbuild. */
const COMPILED = regexWith("m")`
  ^\/\/# sourceMappingURL=|\.code="MODULE_NOT_FOUND"|function __webpack_require__\(
  |^var __defProp =[ ]
`;
const LARGEST_CODE = 2 ** 20;

/** The rules to run, each with the highest effort that counts for it. */
export type Selection = Map<string, Effort>;

export const isHandWritten = (path: string, text: string): boolean =>
  !BUILT_FILE.test(path) &&
  !GENERATED.test(text.slice(0, 600)) &&
  !COMPILED.test(text) &&
  text.length / (text.split("\n").length + 5) < 200;

export function findingsOf(
  file: SourceFile,
  id: string,
  remarks: Remark[],
  selection: Selection,
): Finding[] {
  const rule = reviewRules.find((one) => one.id === id);
  return remarks.flatMap(
    ({ at, message = rule?.message ?? "", code, effort = rule?.effort ?? "low", edit }) => {
      const level = EFFORTS.indexOf(effort);
      if (level > EFFORTS.indexOf(selection.get(id) ?? ("" as Effort))) return [];
      const finding = findingOf(file, {
        rule: id,
        span: at,
        message,
        code: code ?? withoutLayout(file.text.slice(at.start, at.end)),
      });
      return [{ ...finding, edit, isUncertain: level > EFFORTS.indexOf("medium") || undefined }];
    },
  );
}

function conflicts({ path, text }: SourceFile): Remark[] {
  const prose = /\.(?:mdx?|rst)$/.test(path)
    ? text.replace(/^```[\s\S]*?^```/gm, (fence) => " ".repeat(fence.length))
    : text;
  const starts =
    /^={7}$/m.test(prose) && /^>{7}(?: |$)/m.test(prose)
      ? [...prose.matchAll(/^<{7}(?: .*)?$/gm)]
      : [];
  return starts.map(({ index, 0: line }) => ({
    at: { start: index, end: index + line.length },
    message: "a merge conflict begins here",
  }));
}

export async function reviewFile(
  file: SourceFile,
  selection: Selection,
  surroundings: Surroundings,
): Promise<FileResult> {
  const marked = findingsOf(file, "conflict-marker", conflicts(file), selection);
  const script =
    marked.length === 0 && holdsCode(file.path) && isHandWritten(file.path, file.text)
      ? await scriptOf(file.path, file.text)
      : undefined;
  if (!script) return { findings: marked, unchecked: [] };
  const item = (cause: string, code?: string): FileResult["unchecked"] => [
    { gate: "review", file: file.path, cause, code },
  ];
  if (script.text.length > LARGEST_CODE)
    return { findings: [], unchecked: item("it holds more than 1 MB of code") };
  return withParsed(
    script.syntax,
    script.text,
    () => true,
    (parsed) => {
      const program = programOf(file.path, script, parsed, [], file.lines);
      const [broken] = parsed.unparsed;
      const findings = reviewRules
        .filter(({ id }) => selection.has(id) && !(isTestFile(file.path) && NOT_FOR_TESTS.test(id)))
        .flatMap(({ id, match }) => {
          const rule = match[script.syntax.family];
          const matches = rule ? parsed.root.findAll(rule) : [];
          // A component's template uses names too, so those rules read the whole file. Its offsets
          // are not the script's.
          const text =
            isMarkup(file.path) && id.startsWith("unused-")
              ? script.text + withoutScripts(file.text)
              : script.text;
          const remarks =
            id === "unguarded-route"
              ? signals.unguardedRoutes(program, surroundings.neighbours())
              : (REVIEWERS[id]?.(matches, program, text, surroundings) ??
                matches.map((at): Remark => ({ at })));
          const inFile = remarks.map(({ at, edit, ...rest }) => {
            const moved = edit && {
              ...edit,
              start: script.toFile(edit.start),
              end: script.toFile(edit.start) + edit.end - edit.start,
            };
            const isFaithful =
              !broken &&
              edit &&
              moved &&
              file.text.slice(moved.start, moved.end) === script.text.slice(edit.start, edit.end);
            return {
              ...rest,
              at: { start: script.toFile(at.start), end: script.toFile(at.end) },
              edit: isFaithful ? moved : undefined,
            };
          });
          return findingsOf(file, id, inFile, selection);
        });
      const unchecked = broken
        ? item(
            `the code at line ${file.lines.lineAt(script.toFile(broken.start))} does not parse`,
            digest(script.text.slice(broken.start, broken.end)),
          )
        : [];
      return { findings, unchecked };
    },
  );
}

const withoutScripts = (markup: string): string =>
  markup.replace(/^\s*---[\s\S]*?\n---|<script\b[^>]*>[\s\S]*?<\/script>/g, "");
