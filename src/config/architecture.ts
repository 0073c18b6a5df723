import * as v from "valibot";
import { Count, described, Flag, GlobList, Globs, isRegex, List, SECTION, Text } from "./fields.ts";

export const CASES = ["kebab-case", "snake_case", "camelCase", "PascalCase", "UPPER_CASE"] as const;

const Naming = v.pipe(
  Text,
  v.check(
    (given) => CASES.some((name) => name === given) || (/[\^$[\\|]/.test(given) && isRegex(given)),
    `must be ${CASES.join(", ")} or a regular expression`,
  ),
);
const Pattern = v.union(
  [Text, v.record(v.string(), v.unknown())],
  "must be an ast-grep pattern or rule",
);
const Patterns = v.optional(v.array(Pattern, "must be a list"), []);
const COMMON = {
  why: v.optional(described(Text, "The reason, which the findings quote.")),
  allowTypeImports: v.optional(
    described(Flag, "Whether imports of types alone are exempt."),
    false,
  ),
};

const Structure = v.strictObject(
  {
    modules: described(Globs, "The folders that are modules."),
    require: v.optional(
      described(GlobList, "What each module must hold. A folder ends in a slash."),
      [],
    ),
    allow: v.optional(described(GlobList, "All that a module may hold besides.")),
    forbid: v.optional(described(GlobList, "What no module may hold."), []),
    maxDepth: v.optional(
      described(Count, "How deep a file may lie in a module; 1 is directly in it."),
    ),
    ...COMMON,
  },
  SECTION,
);

const Purity = v.strictObject(
  {
    files: Globs,
    forbidImports: v.optional(
      described(
        GlobList,
        "Packages and files that they may not import, also not through other files.",
      ),
      [],
    ),
    forbidGlobals: v.optional(
      described(List, "Globals that they may not use, such as fetch or Date.now."),
      [],
    ),
    forbidPatterns: Patterns,
    ...COMMON,
  },
  SECTION,
);

const Boundary = v.pipe(
  v.strictObject(
    {
      modules: v.optional(Globs),
      entry: v.optional(described(GlobList, "The files through which a module is imported.")),
      from: v.optional(described(Globs, "The importing files.")),
      deny: v.optional(described(GlobList, "Files and packages that they may not import.")),
      allow: v.optional(
        described(
          GlobList,
          "The only files of the project, besides each other, that they may import.",
        ),
      ),
      layers: v.optional(
        described(v.array(Globs, "must be a list"), "Imports point down this list."),
      ),
      noCycles: v.optional(Globs),
      ...COMMON,
    },
    SECTION,
  ),
  v.check(({ modules, entry, from, deny, allow, layers, noCycles }) => {
    const kinds = [modules ?? entry, deny ?? allow, layers, noCycles].filter(Boolean);
    return (
      kinds.length === 1 && !modules === !entry && (deny || allow ? !!from : !from || !!modules)
    );
  }, "must have `modules` with `entry`, `from` with `deny` or `allow`, `layers`, or `noCycles`"),
);

const Convention = v.strictObject(
  {
    files: Globs,
    fileName: v.optional(Naming),
    folderName: v.optional(Naming),
    exports: v.optional(
      v.strictObject(
        {
          default: v.optional(v.picklist(["forbid", "require"], "must be forbid or require")),
          name: v.optional(Naming),
        },
        SECTION,
      ),
    ),
    reexportsOnly: v.optional(
      described(Flag, "Whether the files may only pass on what other files export."),
      false,
    ),
    requirePatterns: Patterns,
    forbidPatterns: Patterns,
    ...COMMON,
  },
  SECTION,
);

const entries = <S extends v.GenericSchema>(entry: S) =>
  v.optional(v.array(entry, "must be a list of entries, each after a dash"), []);

export const Architecture = v.strictObject(
  {
    structure: entries(Structure),
    purity: entries(Purity),
    boundaries: entries(Boundary),
    conventions: entries(Convention),
  },
  SECTION,
);
export type Architecture = v.InferOutput<typeof Architecture>;
export type Entry<K extends keyof Architecture> = Architecture[K][number];
export type CodePattern = v.InferOutput<typeof Pattern>;

export const ruleOf = (pattern: CodePattern): object =>
  typeof pattern === "string" ? { pattern } : pattern;
