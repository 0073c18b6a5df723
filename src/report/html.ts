import {
  type AppRun,
  type ChangedFunction,
  coverageOf,
  type FlowRun,
  type PageLook,
  whyUnproven,
} from "../model/app-run.ts";
import type { Finding, Unchecked } from "../model/finding.ts";
import { describeUnchecked, detailLines, placeOf, plain } from "./plain.ts";

const STYLE = `
:root { color-scheme: light dark; --passed: #1a7f37; --failed: #cf222e; --skipped: #9a6700;
  --line: #8884; --soft: #8881; }
@media (prefers-color-scheme: dark) { :root { --passed: #3fb950; --failed: #ff7b72;
  --skipped: #d29922; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.2rem; border-bottom: 1px solid var(--line);
  margin-top: 2rem; }
.passed { --tone: var(--passed); } .failed { --tone: var(--failed); } .skipped {
  --tone: var(--skipped); }
h1, b { color: var(--tone); }
article { border-left: 4px solid var(--tone); background: var(--soft); padding: .1rem 1rem;
  margin: 1rem 0; }
pre, code { font: 13px/1.5 ui-monospace, monospace; } pre { white-space: pre-wrap; }
summary { cursor: pointer; padding: .3rem 0; } ol { margin: 0 0 .5rem; }
.images { display: flex; flex-wrap: wrap; gap: .75rem; } figure { margin: .5rem 0; flex: 1 1 16rem;
  max-width: 36rem; }
img { width: 100%; border: 1px solid var(--line); } figcaption { font-size: 13px; }`;
const MARKS = { passed: "✓", failed: "✗", skipped: "–" };

type ReadImage = (path: string) => Buffer | undefined;

const text = (raw: string): string =>
  plain(raw).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const mark = (status: keyof typeof MARKS): string =>
  `<b class="${status}" title="${status}">${MARKS[status]}</b>`;
const list = (heading: string, items: string[]): string =>
  items.length > 0
    ? `<h3>${heading}</h3><ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`
    : "";

function findingHtml(finding: Finding): string {
  const detail = finding.detail ? `<pre>${detailLines(finding).map(text).join("\n")}</pre>` : "";
  const head = `<b>${text(finding.rule)}</b> <code>${text(placeOf(finding))}</code>`;
  return (
    `<article class="${finding.severity === "block" ? "failed" : "skipped"}"><p>` +
    `${head}<br>${text(finding.message)}</p>${detail}</article>`
  );
}

function imagesHtml(images: Record<string, string>, readImage: ReadImage): string {
  const figures = Object.entries(images).map(([caption, path]) => {
    const type = path.endsWith(".jpg") ? "jpeg" : "png";
    const source = `data:image/${type};base64,${readImage(path)?.toString("base64") ?? ""}`;
    return (
      `<figure><img alt="${text(caption)}" src="${source}"><figcaption>` +
      `${text(caption)}</figcaption></figure>`
    );
  });
  return `<div class="images">${figures.join("")}</div>`;
}

function lookHtml({ path, before, after }: PageLook, readImage: ReadImage): string {
  const images: Record<string, string> = before
    ? { before, after }
    : { "after; no earlier run saw this page": after };
  return `<code>${text(path)}</code>${imagesHtml(images, readImage)}`;
}

function flowHtml({ name, status, steps }: FlowRun, readImage: ReadImage): string {
  const items = steps.map((step) => {
    return (
      `<li>${mark(step.status)} <code>${text(step.text)}</code>` +
      `${imagesHtml(step.images ?? {}, readImage)}</li>`
    );
  });
  const isOpen = status !== "passed" || steps.some(({ images }) => images);
  return (
    `<details${isOpen ? " open" : ""}><summary>${mark(status)} ${text(name)}</summary>` +
    `<ol>${items.join("")}</ol></details>`
  );
}

function functionHtml({ name, file, line, ran }: ChangedFunction): string {
  const known = ran ? "passed" : "failed";
  const place = text(`${file}:${line}`);
  return `${mark(ran === null ? "skipped" : known)} <code>${text(name)}</code> in ${place}`;
}

function appHtml(run: AppRun, readImage: ReadImage): string {
  const coverage = coverageOf(run);
  return [
    `<h2>${text(run.name)}</h2>`,
    run.remembered ? "<p>It passed before on these files.</p>" : "",
    ...run.flows.map((flow) => flowHtml(flow, readImage)),
    list(
      "Pages that the change reaches",
      run.pages.map(
        ({ route, cause }) =>
          `<code>${text(route)}</code> ${cause ? `not visited: ${text(cause)}` : "visited"}`,
      ),
    ),
    list(
      "Pages before and after",
      (run.looks ?? []).map((look) => lookHtml(look, readImage)),
    ),
    list("Changed functions", run.functions.map(functionHtml)),
    coverage ? `<p>${text(coverage)}</p>` : "",
    list("Secrets that were looked for", run.canaries.map(text)),
    list("Blocked hosts", run.blockedHosts.map(text)),
  ].join("");
}

function headingOf(
  findings: Finding[],
  unchecked: Unchecked[],
  apps: AppRun[],
): [keyof typeof MARKS, string] {
  if (findings.some(({ severity }) => severity === "block")) return ["failed", "Not yet"];
  if (unchecked.length > 0) return ["skipped", "Not verified"];
  if (findings.some(({ isKnown }) => isKnown))
    return ["skipped", "No new failure, but an old one stands"];
  const lack = whyUnproven(apps);
  return lack ? ["skipped", `The flows passed, but ${lack}`] : ["passed", "Verified"];
}

/** One page that needs no other file, and runs no script. */
export function htmlReport(
  { findings, unchecked, apps }: { findings: Finding[]; unchecked: Unchecked[]; apps: AppRun[] },
  readImage: ReadImage,
): string {
  const [tone, title] = headingOf(findings, unchecked, apps);
  return [
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" ` +
      `content="width=device-width">`,
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; ` +
      `style-src 'unsafe-inline'">`,
    `<title>notyet: ${title}</title><style>${STYLE}</style><h1 class="${tone}">${title}</h1>`,
    ...findings.map(findingHtml),
    list(
      "Not checked",
      unchecked.map((item) => text(describeUnchecked(item))),
    ),
    ...apps.map((run) => appHtml(run, readImage)),
    "</html>\n",
  ].join("\n");
}
