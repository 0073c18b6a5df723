import { programOf } from "../../flow/index.ts";
import { TooComplex } from "../../model/failure.ts";
import type { Span, Unchecked } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm, withoutLayout } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import { withoutDocs } from "../../syntax/repair.ts";
import type { Script } from "../../syntax/script.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingOf, type SourceFile } from "../findings.ts";
import { DETECTORS } from "./checks/index.ts";
import type { Pattern } from "./prefilter.ts";
import type { DetectedRule, Settings } from "./rule.ts";
import { shapeAround } from "./shape.ts";
import { FROM_OUTSIDE, faultAtSite, type RuleHit } from "./sinks.ts";
import { findSites, wordsRegex } from "./sites.ts";

const LARGEST_CODE_MB = 2;

function onePerPlace(hits: RuleHit[]): RuleHit[] {
  const taken = new Set<Node>();
  return hits.filter(({ node }) => !taken.has(node) && taken.add(node));
}

/**
 * Runs the rules that read code by its structure, for the sinks and the keywords that the file
 * shows.
 */
export async function scanCode(
  file: SourceFile,
  script: Script,
  patterns: Pattern[],
  keywordsOf: Map<DetectedRule, RegExp>,
  settings: Settings,
): Promise<FileResult> {
  const detectors = DETECTORS.filter(({ rule }) => keywordsOf.has(rule));
  const giveUp = (cause: string): FileResult => ({
    findings: [],
    unchecked: [{ file: file.path, cause }],
  });
  if (script.text.length > LARGEST_CODE_MB * 2 ** 20) {
    return giveUp(
      `it holds more than ${LARGEST_CODE_MB} MB of code; ` +
        "list it under `ignore` if it is generated",
    );
  }

  const keywords = [...keywordsOf.values()];
  if (patterns.length > 0)
    keywords.push(new RegExp(wordsRegex(new Set(patterns.map(({ word }) => word)))));
  const matters = (code: string): boolean =>
    keywords.some((keyword) => keyword.test(withoutDocs(code)));
  const inFile = ({ start, end }: Span): Span => ({
    start: script.toFile(start),
    end: script.toFile(end),
  });
  const lineOf = (span: Span): number => file.lines.lineAt(script.toFile(span.start));
  const unparsable = (span: Span): Unchecked => ({
    file: file.path,
    cause:
      `the code at line ${lineOf(span)} does not parse, and may hold a fault; ` +
      "correct its syntax or simplify it",
    code: digest(withoutLayout(script.text.slice(span.start, span.end))),
  });

  try {
    return await withParsed(script.syntax, script.text, matters, (parsed) => {
      const program = programOf(file.path, script, parsed, settings.sanitizers);
      const hits = onePerPlace([
        ...findSites(program, patterns).flatMap((found) =>
          found.patterns.flatMap((pattern) => faultAtSite(program, found.site, pattern, lineOf)),
        ),
        ...detectors.flatMap(({ rule, find }) =>
          find(program, settings).map((hit) => ({ ...hit, rule })),
        ),
      ]);
      const findings = hits.map((hit) => {
        const shape = `${shapeAround(program, hit.node)} ${hit.parts?.includes(FROM_OUTSIDE)}`;
        return findingOf(file, {
          ...hit,
          span: inFile(hit.node),
          code: hit.code ?? normalForm(hit.node),
          shape,
        });
      });
      return { findings, unchecked: parsed.unparsed.map(unparsable) };
    });
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError)
      return giveUp(new TooComplex().message);
    throw error;
  }
}
