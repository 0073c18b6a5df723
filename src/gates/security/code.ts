import { NO_PROJECT, Origins, type Program, type Project } from "../../flow/index.ts";
import { TooComplex } from "../../model/failure.ts";
import type { Finding, Span, Unchecked } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm, withoutLayout } from "../../syntax/normal-form.ts";
import { withoutDocs } from "../../syntax/repair.ts";
import type { Script } from "../../syntax/script.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingOf, type SourceFile } from "../findings.ts";
import { DETECTORS } from "./checks/index.ts";
import { findingsOfFlow } from "./flow-findings.ts";
import { FROM_OUTSIDE } from "./flow-hits.ts";
import type { Pattern } from "./prefilter.ts";
import type { CodeResult } from "./project/dependents.ts";
import type { Scope } from "./project/focus.ts";
import { type Borrowed, ParsedFiles } from "./project/parsed-files.ts";
import { NotReady, Reading } from "./project/reading.ts";
import type { ProjectView } from "./project/view.ts";
import type { DetectedRule, Settings } from "./rule.ts";
import { shapeAround } from "./shape.ts";
import { faultAtSite, type RuleHit } from "./sinks.ts";
import { findSites, wordsRegex } from "./sites.ts";

const LARGEST_CODE_MB = 2;

function onePerPlace(hits: RuleHit[]): RuleHit[] {
  const taken = new Set<Node>();
  // One render call may feed several outputs of its template.
  return hits.filter(({ node, flow }) => flow?.end || (!taken.has(node) && taken.add(node)));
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
  view: ProjectView | undefined,
  scope: Scope,
): Promise<CodeResult> {
  const isAsked = (rule: string): boolean => scope.rules?.has(rule) ?? true;
  const { focus } = scope;
  const isAsBefore = !!focus && !focus.changed.has(file.path) && !focus.isRerouted;
  const detectors = DETECTORS.filter(
    ({ rule, crossesFiles }) =>
      keywordsOf.has(rule) && isAsked(rule) && (crossesFiles || !isAsBefore),
  );
  const sinks = patterns.filter(({ rule }) => isAsked(rule.id));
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

  const findingsIn = (program: Program, project: Project, ask: Origins): Finding[] => {
    // Where types decide what is a sink, another file's edit can make one.
    const mayDiffer = (site: Node): boolean =>
      !isAsBefore ||
      !!program.dialect.typing ||
      project.partOf(program, program.ownerOf(site)) !== "none";
    const hits = onePerPlace([
      ...findSites(program, sinks, ask, mayDiffer)
        .filter(({ site }) => !scope.sink || digest(normalForm(site.head)) === scope.sink)
        .flatMap((found) =>
          found.patterns.flatMap((pattern) =>
            faultAtSite(program, found.site, pattern, { project, ask }),
          ),
        ),
      ...detectors.flatMap(({ rule, find }) =>
        find(program, settings, { project, ask }).map((hit) => ({ ...hit, rule })),
      ),
    ]);
    return hits.flatMap((hit) => {
      const { node, flow } = hit;
      const shape = `${shapeAround(program, node)} ${hit.parts?.includes(FROM_OUTSIDE)}`;
      const finding = findingOf(file, {
        ...hit,
        span: inFile(node),
        code: hit.code ?? normalForm(node),
        shape,
      });
      return flow ? findingsOfFlow(finding, { program, node }, flow) : [finding];
    });
  };

  const files = view?.files ?? new ParsedFiles(settings.sanitizers);
  let own: Borrowed | undefined;
  let reading: Reading | undefined;
  let ask: Origins | undefined;
  try {
    own = await files.borrow(file, script, matters);
    const { program, tree } = own;
    const unchecked = tree.unparsed.map(unparsable);
    for (;;) {
      reading = view && new Reading(view, program, file.text, scope);
      const project = reading ?? NO_PROJECT;
      ask = new Origins(program, project);
      try {
        tree.startClock();
        const findings = findingsIn(program, project, ask);
        return { findings, unchecked, consulted: reading?.consulted(ask.visited) };
      } catch (error) {
        if (!(error instanceof NotReady) || !reading) throw error;
        await view?.prepare(reading.language);
      }
    }
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    const { message } = error instanceof TooComplex ? error : new TooComplex();
    reading?.stopClocks();
    const consulted = ask && reading?.consulted(ask.visited);
    return { ...giveUp(message), consulted: consulted && { ...consulted, cutShort: message } };
  } finally {
    own?.giveBack();
    files.trim(view ? undefined : 0);
  }
}
