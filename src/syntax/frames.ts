/**
 * Whether a frame's `sandbox` keeps its document from the page: it runs no script, or has an
 * origin of its own.
 */
export function isolates(sandbox: string): boolean {
  const allowed = sandbox.toLowerCase().split(/\s+/);
  return !(allowed.includes("allow-same-origin") && allowed.includes("allow-scripts"));
}

const SANDBOX = /\ssandbox(?:=(?:"([^"{]*)"|'([^'{]*)')|(?=[\s/>]))/i;
const TAG_END = /(?<!=)>(?![^{}]*\})|\n\s*<|$/;

/** The same for the tag that stands round an offset of a template. */
export function isInIsolatedFrame(template: string, at: number): boolean {
  const start = template.lastIndexOf("<iframe", at);
  const end = at + template.slice(at).search(TAG_END);
  const found = start >= 0 && SANDBOX.exec(template.slice(start, end + 1));
  return !!found && isolates(found[1] ?? found[2] ?? "");
}
