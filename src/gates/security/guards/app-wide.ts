import type { Program } from "../../../flow/index.ts";
import type { Links, Place } from "./links.ts";

interface Setting {
  /** What the file of a route that it applies to holds. */
  appliesTo: RegExp;
  word: string;
  rule: object;
}

/** The settings by which a framework guards every route of an app. */
const SETTINGS: Setting[] = [
  {
    appliesTo: /\bfrom django\b/,
    word: "MIDDLEWARE",
    rule: { kind: "string", regex: "Login\\w*Middleware" },
  },
  {
    appliesTo: /\brest_framework\b/,
    word: "DEFAULT_PERMISSION_CLASSES",
    rule: { kind: "pair", has: { field: "key", regex: "DEFAULT_PERMISSION_CLASSES" } },
  },
  {
    appliesTo: /@Controller\(/,
    word: "APP_GUARD",
    rule: { kind: "object", has: { kind: "pair", regex: "^provide:\\s*APP_GUARD" } },
  },
  {
    appliesTo: /@Controller\(/,
    word: "useGlobalGuards",
    rule: { kind: "arguments", follows: { regex: "\\.useGlobalGuards$" } },
  },
];

export function appWideOf(links: Links, home: Program): Place[] {
  return SETTINGS.filter(({ appliesTo }) => home.mentions(appliesTo)).flatMap(({ word, rule }) =>
    links
      .holding(home, word)
      .flatMap((program) => program.root.findAll(rule).map((node) => ({ program, node }))),
  );
}
