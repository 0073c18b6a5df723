import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import type { Parameter } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { callTaking } from "../ir/uses.ts";
import { HANDLER_METHOD, takesRequest } from "./handlers.ts";

const URL_PATTERN = /^django\.(?:conf\.)?urls\.(?:path|re_path|url)$/;
const MOST_WRAPPERS = 3;

/** The function or the class that Django's `urlpatterns` would name to fill a parameter. */
export function routedBy(program: Program, { fn, name }: Parameter): Node | undefined {
  if (name === "self" || name === "request" || !takesRequest(fn)) return undefined;
  const owner = fn.closest(program.dialect.kinds.class);
  if (!owner) return fn;
  return HANDLER_METHOD.test(fn.field("name")?.text ?? "") ? owner : undefined;
}

/** The pattern that leads to a view, also through `as_view()` and calls like `login_required`. */
function patternAround(program: Program, reference: Node): string | undefined {
  const { user } = program.userOf(reference);
  let view = user?.text.endsWith(".as_view") ? user.parent : reference;
  for (let depth = 0; view && depth <= MOST_WRAPPERS; depth++) {
    const host = callTaking(program, view);
    if (host && URL_PATTERN.test(program.nameOf(host.call.callee))) {
      const given = program.argument(host.call, 0, "route");
      const pattern = given && program.expr(given);
      // A stop would not notice an edit to a constant that stands elsewhere.
      return pattern?.is === "literal" ? String(pattern.value) : undefined;
    }
    view = host?.site;
  }
  return undefined;
}

/** A range from one kind of character to another, such as `0-z`, takes in punctuation. */
const ONLY_WORD_CHARACTERS = regex`
  ^(?:\\[dw]|[\w+*?|-]|\{[\d,]+\}
  |\[-?(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|\\[dw-]|\w)+-?\])+$
`;

/** A part between two slashes has no role here, and is judged by its name. */
function roleInPattern(pattern: string, name: string): string | undefined {
  const isFilledBy = (converter: string): boolean => pattern.includes(`<${converter}:${name}>`);
  const group = pattern.split(`(?P<${name}>`)[1]?.split(")")[0] ?? "";
  if (["int", "uuid", "slug"].some(isFilledBy) || ONLY_WORD_CHARACTERS.test(group))
    return "$number";
  return isFilledBy("path") || /^\.[*+]/.test(group) ? "$parsed" : undefined;
}

export function roleByRoute(
  program: Program,
  reference: Node,
  { name = "" }: Parameter,
): string | undefined {
  const pattern = patternAround(program, reference);
  return pattern && roleInPattern(pattern, name);
}
