import { argumentsOf, HOLE, type Program } from "../../../flow/index.ts";
import { regexWith } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick, Site } from "../rule.ts";
import { looksLikeHtml } from "./html.ts";
import { annotatedResults, surroundingCode } from "./values.ts";

/* Whether what a Go or Java handler sends reaches a browser as a page. */

const SAYS_HTML = /text\/html|TEXT_HTML|MIMETextHTML|\.Type\("html"/;
const SAYS_OTHER = regexWith("i")`content-?type|content-?disposition|\bproduces\b|MediaType\.`;
const RESPONSE = /^\$response$|^\$gin\.Writer$|^\$echo\.Response\(\)(?:\.Writer)?$/;

/** With no type given, the first bytes of the body decide it. Fiber always says plain text. */
function isPage({ node, name }: Site, program: Program, written: Node[]): boolean {
  const around = surroundingCode(program, node);
  if (SAYS_HTML.test(around)) return true;
  if (SAYS_OTHER.test(around) || name.startsWith("$fiber")) return false;
  const start = written[0] ? program.knownText(written[0]).trimStart() : "";
  const isOpen = start.startsWith(HOLE) || start.startsWith("%");
  return (
    isOpen || /"\s*<\w|`\s*<\w/.test(around) || written.some((one) => looksLikeHtml(program, one))
  );
}

export const writesPage: Condition = (site, program) =>
  isPage(site, program, argumentsOf(site.call));

/** What a call prints whose first argument is the response. */
export const printedToPage: Pick = (site, program) => {
  const [writer, ...written] = argumentsOf(site.call);
  return writer && RESPONSE.test(program.nameOf(writer)) && isPage(site, program, written)
    ? written
    : [];
};

export const unescapedTemplateData: Pick = (site, program) => {
  const given = argumentsOf(site.call);
  const isResponse = !!given[0] && RESPONSE.test(program.nameOf(given[0]));
  return isResponse && isPage(site, program, given.slice(-1)) ? given.slice(-1) : [];
};

/** What a controller's method returns as the body of a page. Otherwise its text names a view. */
export const mappedPages: Pick = ({ node }, program) => {
  const method = node.parent?.parent;
  const ownerSays = method?.closest(program.dialect.kinds.class)?.child("modifiers")?.text ?? "";
  const own = method ? program.codeOf(method) : "";
  const code = SAYS_OTHER.test(own) ? own : ownerSays + own;
  const isBody =
    /@ResponseBody|Response(?:Entity)?\b/.test(code) || !program.mentions(/@Controller\b/);
  const results = isBody ? annotatedResults(program, node) : [];
  if (SAYS_HTML.test(code)) return results;
  return SAYS_OTHER.test(code) ? [] : results.filter((body) => looksLikeHtml(program, body));
};
