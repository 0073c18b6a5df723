import { isTestFile } from "../../languages/index.ts";
import { holdsCode } from "../../languages/scripts.ts";
import { type Reference, textOf } from "../../model/change.ts";
import { isSameFault } from "../../model/finding.ts";
import { isFlowFile } from "../../model/layout.ts";
import { Lines } from "../../model/lines.ts";
import { regex, regexWith } from "../../model/regex.ts";
import { takesShortcuts } from "../../system/self.ts";
import { type FileResult, merged } from "../findings.ts";
import { type GateContext, TIME_RAN_OUT } from "../gate.ts";
import type { Edit } from "./edits.ts";
import { projectFilesOf } from "./honesty/project-files.ts";
import { mayBeRun } from "./may-be-run.ts";

const CHECK_CONFIG = regex`
  (?:^|\/)(?:package\.json|[tj]sconfig[\w.-]*\.json|(?:deno|biome)\.jsonc?|pyrightconfig\.json
  |\.(?:eslintrc|nycrc|c8rc|mocharc)(?:\.\w+)?|\.eslintignore
  |(?:eslint|vitest|vite|jest|playwright|next)\.config\.\w+|(?:pyproject|\.?ruff|bunfig)\.toml
  |setup\.cfg|conftest\.py|(?:tox|pytest|\.?mypy)\.ini|\.coveragerc|\.flake8
  |\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml|pom\.xml|build\.gradle(?:\.kts)?
  |\.golangci\.(?:ya?ml|toml|json)|\.mvn\/maven\.config)$
`;
const MAY_SILENCE = regexWith("i")`
  @ts-|lint-disable|-ignore|\bignore\b|noqa|pylint|no cover|no branch|coverage disable
  |nolint|#nosec|nosonar|nopmd|checkstyle:\s?off|@Suppress
`;

/**
 * Each line that may hold a directive, with the next one, and with the quotes before it that could
 * make it a string.
 */
function silencingLines(text: string): string {
  const lines = MAY_SILENCE.test(text) ? text.split("\n") : [];
  const last = lines.findLastIndex((line) => MAY_SILENCE.test(line));
  const telling = (line: string, at: number): string[] =>
    MAY_SILENCE.test(line)
      ? [line.includes("@Suppress") ? (lines[at - 1] ?? "") : "", line, lines[at + 1] ?? ""]
      : (line.match(/`|"""|'''|\/\*|\*\/|generated|do not (?:edit|modify)/gi) ?? []);
  return lines
    .slice(0, last + 1)
    .flatMap(telling)
    .join("\n");
}

const LATE: FileResult = {
  findings: [],
  unchecked: [{ gate: "integrity", check: "integrity", cause: TIME_RAN_OUT }],
};

async function compare(context: GateContext, reference: Reference): Promise<FileResult> {
  const { change, paths, policy, repo } = context;
  const read = (path: string): string | undefined => textOf(change.read(path));
  const oldContents = reference(paths);
  const edits = paths.flatMap((path): Edit[] => {
    const [content, before] = [change.read(path), textOf(oldContents.get(path)) ?? ""];
    const text = textOf(content) ?? "";
    return text === before || content.kind === "unreadable"
      ? []
      : [{ path, before, text, lines: new Lines(text) }];
  });
  const sources = { read, paths: projectFilesOf(change, repo).paths };
  const results: FileResult[] = [];
  if (edits.some(({ path }) => isTestFile(path)))
    results.push(await (await import("./tests.ts")).compareTests(edits, sources));
  const silencing = edits.filter(({ text, before }) =>
    takesShortcuts()
      ? silencingLines(text) !== silencingLines(before)
      : MAY_SILENCE.test(text) || MAY_SILENCE.test(before),
  );
  if (silencing.length > 0)
    results.push(await (await import("./silencers.ts")).newSilencers(silencing));
  const flows = edits.filter(({ path }) => isFlowFile(path));
  if (flows.length > 0)
    results.push({ findings: (await import("./flows.ts")).cutFlows(flows), unchecked: [] });
  const configs = edits.filter(
    ({ path }) => CHECK_CONFIG.test(path) && (!isTestFile(path) || path.endsWith("conftest.py")),
  );
  if (configs.length > 0) {
    const { findings, broken } = await (await import("./loosened.ts")).loosenedChecks(
      configs,
      edits,
    );
    results.push({
      findings,
      unchecked: broken.map(({ path }) => ({
        gate: "integrity",
        file: path,
        cause: "it does not parse, so its checks cannot be compared",
      })),
    });
  }
  const scripts = edits.filter(
    ({ path, before }) => before.startsWith("#!") || mayBeRun(path, context),
  );
  if (scripts.length > 0) {
    const { loosenedScripts } = await import("./loosened-scripts.ts");
    const project = { ...sources, commands: policy.config.commands };
    results.push(await loosenedScripts(scripts, edits, project));
  }
  return merged(results);
}

/**
 * What the change did to the tests and the checks. What came with someone else's commits is not its
 * doing.
 */
export async function checkIntegrity(context: GateContext): Promise<FileResult> {
  const { change, paths, deadline } = context;
  const matters = (path: string): boolean =>
    isTestFile(path) ||
    isFlowFile(path) ||
    CHECK_CONFIG.test(path) ||
    mayBeRun(path, context) ||
    (holdsCode(path) && MAY_SILENCE.test(textOf(change.read(path)) ?? ""));
  const [baseline, ...others] = change.references;
  if (!baseline || !paths.some(matters)) return merged([]);
  if (Date.now() > deadline) return LATE;
  const result = await compare(context, baseline);
  for (const reference of result.findings.length > 0 ? others : []) {
    if (Date.now() > deadline) return LATE;
    const { findings } = await compare(context, reference);
    result.findings = result.findings.filter((finding) =>
      findings.some((other) => isSameFault(finding, other)),
    );
  }
  return result;
}
