const SINKS: [RegExp, string][] = [
  [/^(?:(?:a|area|base) href|nuxt-?link (?:to|href)|(?:i?frame|embed) src|form action)$/, "link"],
  [/^(?:button|input) formaction$/, "link"],
  [/^script src$/, "script"],
];

/** The `$template` sink for an attribute whose URL the browser follows or runs. */
export function addressSinkOf(element: string, attribute: string): string | undefined {
  const place = `${element} ${attribute}`.toLowerCase();
  return SINKS.find(([pattern]) => pattern.test(place))?.[1];
}
