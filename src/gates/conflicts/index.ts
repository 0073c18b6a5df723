import { isTestFile } from "../../languages/index.ts";
import { holdsCode } from "../../languages/scripts.ts";
import type { Finding } from "../../model/finding.ts";
import { Lines } from "../../model/lines.ts";
import { findingOf, manualOf } from "../findings.ts";
import type { FileScanner } from "../gate.ts";

const RULE = "conflict-marker";
const WHOLE = /^(<{7,})(?: .*)?\n(?:(?!\1).*\n)*?={7,}\n(?:(?!\1).*\n)*?>{7,}(?: .*)?$/;
/** A whole conflict, or else the one marker that a careless resolution left. */
const MARKERS = new RegExp(`${WHOLE.source}|^(?:<{7}|>{7}) \\S.*`, "gm");
const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata|__snapshots__)\/|\.(?:snap|patch|diff)$/;

const isInside = (quote: string, before: string): boolean => before.split(quote).length % 2 === 0;

/** Documents and tests may show a conflict on purpose. Undefined means that this surely is none. */
function severityOf(
  path: string,
  before: string,
  isWhole: boolean,
): Finding["severity"] | undefined {
  const isProse = /\.(?:mdx?|markdown|rst|adoc)$/.test(path);
  if (isProse && ["```", "~~~"].some((fence) => isInside(`\n${fence}`, `\n${before}`)))
    return undefined;
  const isQuoted = holdsCode(path) && ["`", '"""', "'''"].some((quote) => isInside(quote, before));
  if (!isWhole) return holdsCode(path) && !isQuoted ? "block" : undefined;
  return SAMPLES.test(path) || (isQuoted && isTestFile(path)) ? "disclose" : "block";
}

/** In a file that git still calls unmerged, every marker is real. */
export function conflictScanner(unmerged: string[]): FileScanner {
  return {
    async scan(path, content) {
      if (content.kind !== "text") return { findings: [], unchecked: [] };
      const { text } = content;
      const file = { path, text, lines: new Lines(text) };
      const findings = [...text.matchAll(MARKERS)].flatMap(({ index, 0: found, 1: opening }) => {
        const severity = unmerged.includes(path)
          ? "block"
          : severityOf(path, text.slice(0, index), opening !== undefined);
        const [marker = ""] = found.split("\n", 1);
        const fault = {
          rule: RULE,
          span: { start: index, end: index + marker.length },
          message: opening
            ? "a merge conflict begins here"
            : "a merge conflict's marker is left here",
          code: marker,
        };
        return severity
          ? findingOf(file, fault, { gate: "integrity", severity, fix: manualOf(RULE).fix })
          : [];
      });
      return { findings, unchecked: [] };
    },
  };
}
