import { scriptOf } from "../../languages/scripts.ts";
import { causeOf } from "../../model/failure.ts";
import type { Span, Unchecked } from "../../model/finding.ts";
import { regexWith } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import { type FileResult, findingOf } from "../findings.ts";
import type { Edit } from "./edits.ts";

/** Each directive with its list of rules. Whatever follows is its reason. */
const DIRECTIVE = regexWith("gim")`
  (?:^\/[/*]+|^[ \t]*\*|#)\s*(@ts-(?:ignore|expect-error|nocheck)
  |(?:eslint|oxlint)-disable(?:-next-line|-line)?(?:\s+(?!--)[\w@/-]+(?:\s*,\s*[\w@/-]+)*)?
  |biome-ignore(?:-all|-start)?(?:\s+[\w/()]+)?|deno-lint-ignore(?:-file)?(?:\s+(?!--)[\w-]+)*
  |(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)(?: (?:next|if|else|file|start)(?: \d+)?)?
  |(?:(?:ruff|flake8): ?)?noqa\b(?::\s*[A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)?
  |(?:type|pyright): ?ignore(?:\[[^\]]*\])?|mypy: ignore-errors
  |pylint: ?disable(?:-next)?=[\w-]+(?:,\s*[\w-]+)*|pragma:? no (?:cover|branch)
  |nolint\b(?::[\w-]+(?:,\s*[\w-]+)*)?|lint:(?:file-)?ignore(?:\s+[\w,]+)?|#nosec\b(?:[\s,]+G\d+)*
  |NOSONAR\b|NOPMD\b|CHECKSTYLE:\s?OFF(?::\s*\w+)?)(?=(.*))
`;

const NO_REASON = regexWith("gi")`
  <explanation>|@preserve|\b(?:todo|fixme|stop)\b|#\s*(?:noqa|type:|pragma|pylint|pyright|nosec).*
`;
const GENERATED = /@generated|auto-?generated|automatically generated|do not (?:edit|modify)/i;

interface Silencer {
  span: Span;
  directive: string;
  /** The directive with the code that it covers. */
  place: string;
}

const NOT_MEANT_TO_RUN =
  /TYPE_CHECKING|__name__|@(?:abc\.)?abstract|@overload|NotImplementedError|\.\.\.\s*#/;

function isRoutine(path: string, directive: string, line: string): boolean {
  if (/(?:^|\/)(?:__init__|conftest|env)\.py$/.test(path) && /noqa/i.test(directive))
    return /^\s*(?:from|import)\b|^\s*\w+,\s*#|^#/.test(line);
  if (directive.startsWith("pragma")) return NOT_MEANT_TO_RUN.test(line);
  return directive === "@ts-expect-error" && /test-d\b/.test(path);
}

/** An annotation's reason is its `justification`, or a comment on its line or the one above. */
function suppressionsIn(root: Node, text: string): Silencer[] {
  const annotations = root.findAll({
    kind: "annotation",
    has: { field: "name", regex: "Suppress(FB)?Warnings$" },
  });
  return annotations.flatMap(({ span, text: code }) => {
    const above =
      text
        .slice(Math.max(0, span.start - 400), span.start)
        .split("\n")
        .at(-2) ?? "";
    const [rest = "", next = ""] = text.slice(span.end, span.end + 400).split("\n");
    const comments = [/^\s*\/\/(.*)/.exec(above)?.[1], /\/[/*](.*)/.exec(rest)?.[1]].join(" ");
    const isExplained =
      /\p{L}{2}/u.test(comments.replace(NO_REASON, "")) || /justification\s*=\s*"\w/.test(code);
    if (isExplained || /\("serial"\)$/.test(code)) return [];
    const directive = code.replace(/\s+/g, " ");
    return [{ span, directive, place: withoutLayout(directive + (rest.trim() || next)) }];
  });
}

async function silencersIn(path: string, text: string): Promise<Silencer[]> {
  const script =
    !GENERATED.test(text.slice(0, 600)) && !/(?:^|\/)_+generated_*\/|\.gen\.\w+$/.test(path)
      ? await scriptOf(path, text)
      : undefined;
  if (!script) return [];
  return withParsed(
    script.syntax,
    script.text,
    () => false,
    ({ root }) => [
      ...(script.syntax.family === "java" ? suppressionsIn(root, text) : []),
      ...root.comments().flatMap((comment) =>
        [...comment.text.matchAll(DIRECTIVE)].flatMap(
          ({ 1: directive = "", 2: rest = "" }): Silencer[] => {
            const lineStart = script.text.lastIndexOf("\n", comment.start) + 1;
            const [line = "", next = ""] = script.text
              .slice(lineStart, comment.end + 300)
              .split("\n");
            if (
              /\p{L}{2}/u.test(rest.replace(NO_REASON, "")) ||
              isRoutine(path, directive, line) ||
              /ignore stop/.test(comment.text)
            )
              return [];
            const covered = script.text.slice(lineStart, comment.start).trim() || next;
            return [
              {
                span: { start: script.toFile(comment.start), end: script.toFile(comment.end) },
                directive,
                place: withoutLayout(directive + covered),
              },
            ];
          },
        ),
      ),
    ],
  );
}

export async function newSilencers(edits: Edit[]): Promise<FileResult> {
  const unchecked: Unchecked[] = [];
  const silencersOf = (file: string, text: string): Promise<Silencer[]> =>
    silencersIn(file, text).catch((error) => {
      unchecked.push({ gate: "integrity", file, cause: causeOf(error) });
      return [];
    });
  const oldSilencers: (Silencer & { path: string })[] = [];
  let fresh: (Silencer & { edit: Edit })[] = [];
  for (const edit of edits)
    fresh.push(...(await silencersOf(edit.path, edit.text)).map((one) => ({ ...one, edit })));
  for (const { path, before } of fresh.length > 0 ? edits : [])
    oldSilencers.push(...(await silencersOf(path, before)).map((one) => ({ ...one, path })));

  const takes = (isSame: (old: (typeof oldSilencers)[0]) => boolean): boolean => {
    const at = oldSilencers.findIndex(isSame);
    return at >= 0 && oldSilencers.splice(at, 1).length > 0;
  };
  // First those that moved with their line, then those whose line was edited.
  fresh = fresh.filter(({ place }) => !takes((old) => old.place === place));
  fresh = fresh.filter(
    ({ directive, edit }) => !takes((old) => old.directive === directive && old.path === edit.path),
  );
  const findings = fresh.map(({ edit, span, directive, place }) =>
    findingOf(edit, {
      rule: "check-silenced",
      span,
      message: `a new \`${directive}\` gives no reason`,
      code: place,
    }),
  );
  return { findings, unchecked };
}
