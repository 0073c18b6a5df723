import type { Danger } from "../../ir/knowledge.ts";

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
  // Spring takes a view's name with this prefix for an address.
  const address = knownText.replace(/^redirect:/, "");
  return PAST_HOST.test(address) || RELATIVE.test(address);
}
