import { manuals } from "../../generated/manuals.ts";
import { VERSION } from "../../generated/version.ts";
import { type Finding, type TraceStep, worstFirst } from "../model/finding.ts";
import { groupBy } from "../model/maps.ts";
import type { Verdict } from "../model/verdict.ts";
import { fingerprintsOf } from "./fingerprints.ts";
import { describeNotAnalysed, describeUnchecked, messageOf, plain } from "./plain.ts";
import { securitySeverity } from "./security-severity.ts";

const LEVELS = { block: "error", disclose: "warning", warn: "note" };
/** Code scanning refuses a whole upload with more results, and shows no more steps of a flow. */
const MOST_RESULTS = 25_000;
const MOST_STEPS = 1000;

/** SARIF reads brackets as links and braces as placeholders. */
const literal = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

/**
 * Code scanning ignores `suppressions`, and ranks an alert by its rule's score whatever its level.
 * So a waived finding has a rule of its own.
 */
const ruleIdOf = ({ rule, waiver }: Finding): string =>
  waiver === undefined ? rule : `${rule}/waived`;

const levelOf = ({ severity, waiver }: Finding): string =>
  waiver === undefined ? LEVELS[severity] : "note";

/** The rule of these findings, of which the worst comes first. */
function ruleOf(findings: Finding[]): object {
  const [worst] = findings as [Finding];
  const manual = manuals.find(({ id }) => id === worst.rule);
  const { title = plain(worst.rule), why = "A rule of this project.", cwe, focus } = manual ?? {};
  const isWaived = worst.waiver !== undefined;
  const isSecurity = !isWaived && (manual?.gate === "security" || focus === "security");
  const tags = [
    isWaived ? "waived" : (manual?.gate ?? "custom"),
    ...(isSecurity ? ["security"] : []),
    ...(cwe && !isWaived ? [`external/cwe/${cwe.toLowerCase()}`] : []),
  ];
  return {
    id: ruleIdOf(worst),
    shortDescription: { text: isWaived ? `Waived: ${title}` : title },
    fullDescription: { text: why },
    help: { text: manual?.fix ?? plain(worst.fix) },
    defaultConfiguration: { level: levelOf(worst) },
    properties: {
      tags: [...new Set(tags)],
      "security-severity": isSecurity ? securitySeverity(cwe, worst.severity) : undefined,
    },
  };
}

function locationOf({ file, line, column }: Pick<TraceStep, "file" | "line" | "column">): object {
  const uri = plain(file).split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: line, startColumn: column },
    },
  };
}

function codeFlowOf(trace: TraceStep[]): object {
  const shown = trace.toSpliced(MOST_STEPS / 2, Math.max(0, trace.length - MOST_STEPS));
  const locations = shown.map((step) => ({
    location: { ...locationOf(step), message: { text: literal(plain(step.note)) } },
  }));
  return { threadFlows: [{ locations }] };
}

const notification = (level: string, text: string): object => ({
  level,
  message: { text: literal(text) },
});

export function sarifReport({ findings, waived, unchecked, notAnalysed }: Verdict): string {
  const found = [...findings.toSorted(worstFirst), ...waived];
  const all = found.slice(0, MOST_RESULTS);
  const fingerprints = fingerprintsOf(all);
  const results = all.map((finding, at) => ({
    ruleId: ruleIdOf(finding),
    level: levelOf(finding),
    message: {
      text: literal(
        `${messageOf(finding)}. ` +
          plain(finding.waiver === undefined ? finding.fix : `Waived: ${finding.waiver}`),
      ),
    },
    locations: [locationOf(finding)],
    codeFlows: finding.trace && [codeFlowOf(finding.trace)],
    partialFingerprints: { "notyet/v1": fingerprints[at] },
    suppressions:
      finding.waiver === undefined
        ? undefined
        : [{ kind: "inSource", justification: plain(finding.waiver) }],
  }));
  const run = {
    tool: {
      driver: {
        name: "notyet",
        version: VERSION,
        rules: [...groupBy(all, ruleIdOf).values()].map(ruleOf),
      },
    },
    invocations: [
      {
        // Code scanning refuses all results of a run that failed. The exit code tells of a gap.
        executionSuccessful: true,
        toolExecutionNotifications: [
          ...unchecked.map((item) =>
            notification("warning", `not checked: ${describeUnchecked(item)}`),
          ),
          ...describeNotAnalysed(notAnalysed).map((text) => notification("note", text)),
          ...(found.length > all.length
            ? [notification("warning", `${found.length - all.length} more findings are left out`)]
            : []),
        ],
      },
    ],
    columnKind: "utf16CodeUnits",
    results,
  };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}
