import { posix } from "node:path";
import picomatch from "picomatch";
import type { CASES, Entry } from "../../config/architecture.ts";
import { globMatcher } from "../../config/globs.ts";
import { foldersUp } from "../../languages/folders-up.ts";
import { regex } from "../../model/regex.ts";
import { wordsOf } from "../../secrets/names.ts";
import { matchesInTime } from "../../system/bounded-match.ts";
import type { Breach, Project } from "./breach.ts";

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const STYLES: Record<
  (typeof CASES)[number],
  { pattern: RegExp; join(words: string[]): string }
> = {
  "kebab-case": { pattern: /^[\p{Ll}\d]+(?:-[\p{Ll}\d]+)*$/u, join: (words) => words.join("-") },
  snake_case: { pattern: /^[\p{Ll}\d]+(?:_[\p{Ll}\d]+)*$/u, join: (words) => words.join("_") },
  camelCase: {
    pattern: /^\p{Ll}[\p{L}\d]*$/u,
    join: ([first = "", ...rest]) => first + rest.map(capital).join(""),
  },
  PascalCase: { pattern: /^\p{Lu}[\p{L}\d]*$/u, join: (words) => words.map(capital).join("") },
  UPPER_CASE: {
    pattern: /^[\p{Lu}\d]+(?:_[\p{Lu}\d]+)*$/u,
    join: (words) => words.join("_").toUpperCase(),
  },
};

const DICTATED = regex`
  ^(?:$|[[(+@$]|__\w+__$|(?:index|_app|_document|_error|_layout|README|LICENSE|Dockerfile|Makefile
  |CLAUDE|AGENTS|conftest|package-info|module-info)$)
`;
const ROUTE_NAMES = regex`
  (?:^|\/)app\/(?:.*\/)?(?:page|layout|route|loading|error|global-error|not-found|template|default
  |opengraph-image)\.\w+$|(?:^|\/)(?:middleware|instrumentation)\.[jt]s$
`;

/** By these Go picks the files of a build. */
const GO_SUFFIXES = regex`
  (?:_(?:linux|darwin|windows|freebsd|openbsd|netbsd|android|ios|js|wasip1))?
  (?:_(?:amd64|arm64|arm|386|wasm|riscv64))?(?:_test)?\.go$
`;

/** How to mend a name; undefined when it keeps the naming. */
export function renaming(name: string, naming: string): string | undefined {
  if (!Object.hasOwn(STYLES, naming))
    return matchesInTime(naming, name) ? undefined : `a name that matches ${naming}`;
  const { pattern, join } = STYLES[naming as keyof typeof STYLES];
  const bare = name.replace(/^_+/, "");
  return pattern.test(bare) ? undefined : `\`${join(wordsOf(bare).split(" "))}\``;
}

export function checkNames(
  { files, fileName, folderName }: Entry<"conventions">,
  { paths }: Project,
): Breach[] {
  const own = paths.filter(globMatcher(files));
  const bases = files.map((glob) => picomatch.scan(glob).base);
  const breach = (
    file: string,
    owner: string,
    kind: string,
    naming: string | undefined,
  ): Breach[] => {
    const [name = ""] = posix.basename(owner).replace(GO_SUFFIXES, "").split(".");
    const better =
      naming && !DICTATED.test(name) && !ROUTE_NAMES.test(owner)
        ? renaming(name, naming)
        : undefined;
    const message = `the ${kind} name \`${name}\` is not ${naming}`;
    return better
      ? [
          {
            file,
            message,
            fix: `Rename it to ${better}, and update its imports.`,
            code: message,
            owner,
          },
        ]
      : [];
  };
  // The folders that the globs themselves spell out are the user's choice.
  const folders = new Map(
    own
      .toReversed()
      .flatMap((file) => foldersUp(posix.dirname(file)).map((folder) => [folder, file] as const)),
  );
  const isChosen = (folder: string): boolean =>
    folder === "." || bases.some((base) => `${base}/`.startsWith(`${folder}/`));
  return [
    ...own.flatMap((file) => breach(file, file, "file", fileName)),
    ...[...folders].flatMap(([folder, file]) =>
      isChosen(folder) ? [] : breach(file, folder, "folder", folderName),
    ),
  ];
}
