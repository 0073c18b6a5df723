import { posix } from "node:path";
import { isTestFile, moduleLanguageOf, syntaxOf } from "../../languages/index.ts";
import { cached, once } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";
import type { Helper, TestCase } from "./test-case.ts";

export interface Sources {
  read(path: string): string | undefined;
  paths(): string[];
}

const NAMED_AS_CHECK = /^_?(?:assert|expect|check|verify|should|ensure|must)(?:[A-Z_]|$)/;
const BUILT_IN_CHECK = regex`
  ^(?:expect|assert|assert[A-Z]\w*Equal
  |assert(?:Equal|True|False|Is\w*|(?:Not)?In|Raises\w*|Greater\w*|Less\w*)
  |assert_\w*(?:called|awaited)\w*|check)$
`;
const ASSERTS = /\b(?:expect|assert)\w*[ .(]|\.should\(|\brequire\.[A-Z]|\bt\.(?:Error|Fatal)f?\(/;
const SUPPORT = regex`
  (?:^|\/)(?:e2e|cypress|playwright|page-?objects?|page_objects|poms?|test-?utils|testing|fixtures)\/
  |\.(?:page|po|pom|robot|driver)\.\w+$|_page\.py$
`;
/** The objects of test libraries, whose methods a page object often names its own after. */
const OF_LIBRARY = /^(?:page|screen|user|userEvent|client|request|console|vi|jest|driver|mockMvc)$/;
const DEEPEST = 3;

/** The code of each function, method or Cypress command of this name. */
function bodiesOf(name: string, text: string): string[] {
  if (!text.includes(name)) return [];
  const word = name.replaceAll("$", "\\$");
  const heads = [
    `(?:func \\(.*?\\) |(?!return|await|new)[\\w<>[\\]]+ )+${word}\\(.*`,
    `${word}\\((?!.*(?:=>|function)).*\\).*\\{`,
    `(?:\\w+ )*${word}\\s*[=:] (?:async|function|\\(.*=>).*`,
    `Cypress.Commands.add\\(.${word}\\b.*`,
  ];
  const head = new RegExp(
    `^([ \\t]*)(?:${heads.join("|")})\\r?(?:\\n(?:\\1[ \\t)].*|\\r?$))*`,
    "gm",
  );
  return [...text.matchAll(head)].map(([body]) => body.slice(body.indexOf(name) + name.length));
}

/** Where a module defines a name, or else first has it as a whole word. */
function placeOf(name: string, text: string): number {
  const word = `${name.replaceAll("$", "\\$")}(?![\\w$])`;
  const defined = text.search(new RegExp(`(?<=\\b(?:function|const|let|var|def|func) )${word}`));
  return defined >= 0 ? defined : text.search(new RegExp(`(?<![\\w$])${word}`));
}

/** Tells whether a call out of a test asserts. Where its code cannot be found, its name decides. */
export function assertingHelpers({
  read,
  paths,
}: Sources): (test: TestCase, helper: Helper) => boolean {
  const texts = new Map<string, string>();
  const textOf = (path: string): string => cached(texts, path, () => read(path) ?? "");
  const support = once(() =>
    paths().filter((path) => syntaxOf(path) && (isTestFile(path) || SUPPORT.test(path))),
  );
  const known = new Map<string, boolean | undefined>();

  function assertsIn(files: string[], name: string, depth: number): boolean | undefined {
    const bodies = files.flatMap((file) =>
      bodiesOf(name, textOf(file)).map((body) => ({ file, body })),
    );
    if (bodies.length === 0) return undefined;
    return bodies.some(
      ({ file, body }) =>
        ASSERTS.test(body) ||
        (NAMED_AS_CHECK.test(name) && /\b(?:throw|raise)\b/.test(body)) ||
        (depth < DEEPEST &&
          [...body.matchAll(/(?:\b(?:this|self)\.|(?<![.\w]))(\w+)\(/g)].some(
            ([, inner = ""]) =>
              inner !== name &&
              !/^(?:if|for|while)$/.test(inner) &&
              assertsIn([file], inner, depth + 1),
          )),
    );
  }

  function moduleAsserts(file: string, module: string, name: string): boolean | undefined {
    const text = moduleLanguageOf(file)
      .modules.likelyFiles(module, posix.dirname(file))
      .filter((path) => !path.startsWith(".."))
      .map(textOf)
      .find(Boolean);
    const start = text === undefined ? -1 : placeOf(name, text);
    if (text === undefined || start < 0 || /^.*\bfrom ["']/.test(text.slice(start)))
      return undefined;
    const body =
      text.slice(start + name.length).split(/\n(?:export|def|async def|class) /)[0] ?? "";
    return ASSERTS.test(body) || (NAMED_AS_CHECK.test(name) && /\b(?:throw|raise)\b/.test(body));
  }

  return ({ file }, { name, module, receiver, isKnownToAssert }) => {
    if (isKnownToAssert) return true;
    if (BUILT_IN_CHECK.test(name)) return false;
    const family = syntaxOf(file)?.family;
    const found = cached(known, `${file} ${module} ${receiver} ${name}`, () => {
      const inModule = module === undefined ? undefined : moduleAsserts(file, module, name);
      if (inModule !== undefined || !(receiver ?? module) || OF_LIBRARY.test(receiver ?? ""))
        return inModule;
      // A page object comes from a constructor, a fixture or a base class, so it is found by its method.
      return assertsIn(
        support().filter((path) => syntaxOf(path)?.family === family),
        name,
        0,
      );
    });
    return found ?? (isKnownToAssert === undefined && NAMED_AS_CHECK.test(name));
  };
}
