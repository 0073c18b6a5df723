import type { Node } from "../syntax/node.ts";
import type { Danger } from "./knowledge.ts";
import { Passed, type Step } from "./step.ts";

export const isAboutOrigin = (danger: Danger): boolean =>
  danger === "host" || danger === "redirect";

/** A host, whose unknown pieces are judged on their own, and then the character that ends it. */
const PAST_HOST = /^(?:[^/?#]*:)?\/\/[^/?#{%]+[/?#]/;
/**
 * A path or a query on the present origin. A lone slash is not enough: one more makes it a host.
 */
const RELATIVE = /^(?:\/[^/\\\0{%]|[?#]|[^/?#:{%]+[/?#])/;

/** Whether nothing that is added to this text can change the URL's origin. */
export function fixesOrigin(knownText: string): boolean {
  return PAST_HOST.test(knownText) || RELATIVE.test(knownText);
}

/** Follows the pieces of a built string. Of a URL, only those that can decide its origin. */
export function followPieces(step: Step, pieces: (string | Node)[]): void {
  const aboutOrigin = isAboutOrigin(step.lens.danger) && !step.lens.seek;
  const isBuilt = pieces.filter((piece) => piece !== "").length > 1;
  let known = "";
  for (const piece of pieces) {
    if (typeof piece !== "string") step.follow(piece, [], isBuilt ? Passed.building : 0);
    if (!aboutOrigin) continue;
    known += typeof piece === "string" ? piece : step.program.knownText(piece);
    if (fixesOrigin(known)) return;
  }
}
