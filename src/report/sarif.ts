import { manuals } from "../../generated/manuals.ts";
import { VERSION } from "../../generated/version.ts";
import type { TraceStep } from "../model/finding.ts";
import type { Verdict } from "../model/verdict.ts";
import { fingerprintsOf } from "./fingerprints.ts";
import { describeUnchecked, messageOf, plain } from "./plain.ts";

const LEVELS = { block: "error", disclose: "warning", warn: "note" };

/** SARIF reads brackets as links and braces as placeholders. */
const literal = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

function ruleOf(id: string): object {
  const manual = manuals.find((one) => one.id === id);
  if (!manual) return { id };
  const tags = [manual.gate, ...(manual.cwe ? [`external/cwe/${manual.cwe.toLowerCase()}`] : [])];
  return {
    id,
    shortDescription: { text: manual.title },
    fullDescription: { text: manual.why },
    help: { text: manual.fix },
    properties: { tags },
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
  const locations = trace.map((step) => ({
    location: { ...locationOf(step), message: { text: literal(plain(step.note)) } },
  }));
  return { threadFlows: [{ locations }] };
}

export function sarifReport({ findings, waived, unchecked }: Verdict): string {
  const all = [...findings, ...waived];
  const fingerprints = fingerprintsOf(all);
  const results = all.map((finding, at) => ({
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: { text: literal(`${messageOf(finding)}. ${plain(finding.fix)}`) },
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
        rules: [...new Set(all.map(({ rule }) => rule))].map(ruleOf),
      },
    },
    invocations: [
      {
        executionSuccessful: unchecked.length === 0,
        toolExecutionNotifications: unchecked.map((item) => ({
          level: "error",
          message: { text: literal(`not checked: ${describeUnchecked(item)}`) },
        })),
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
