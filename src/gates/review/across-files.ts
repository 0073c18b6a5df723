import { posix } from "node:path";
import { FactStore } from "../../graph/facts.ts";
import { fileOf, Graph, isSource } from "../../graph/graph.ts";
import type { Tree } from "../../graph/tree.ts";
import { isTestFile, languageOf } from "../../languages/index.ts";
import { type Change, textOf } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { Lines } from "../../model/lines.ts";
import { once } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";
import type { Store } from "../../system/storage/store.ts";
import { newCopies } from "./duplicates.ts";
import { findingsOf, isHandWritten, type Selection } from "./review-file.ts";
import type { Remark } from "./rule.ts";

const ENTRY_POINT = regex`
  (?:^|\/)(?:app|pages|routes|api|bin|scripts|migrations|commands|examples?|public|functions
  |convex)\/|(?:^|\/)(?:index|main|cli|server|manage|setup|middleware|proxy|__\w+__|\.[^/]*)\.\w+$
  |\.(?:config|d|stories)\.\w+$|\.html?$
`;
const NOT_SHARED = /(?:^|\/)(?:migrations|examples?|templates?|locales?)\b/;

const needsNoImport = (path: string): boolean => !!languageOf(path)?.modules.isFolder;

/** The findings that take the whole repository to see. Each is new by how it is found. */
export async function reviewAcrossFiles(
  change: Change,
  paths: string[],
  tree: Tree,
  store: Store,
  selection: Selection,
): Promise<Finding[]> {
  const textIn = (one: Tree, path: string): string =>
    (one.has(path) && textOf(one.read(path))) || "";
  const old = tree.rewound(
    change.allPaths ?? change.paths,
    change.references[0] ?? ((wanted) => new Map(wanted.map((path) => [path, { kind: "absent" }]))),
  );
  const texts = once(
    () =>
      new Map(
        tree
          .paths()
          .filter((path) => !/\.(?:md|lock|txt|svg)$|-lock\./.test(path))
          .map((path) => [path, textIn(tree, path)]),
      ),
  );
  const changed = paths.filter((path) => isSource(path) && !path.startsWith(".claude/"));
  const findings: Finding[] = [];
  const report = (path: string, id: string, remark: Remark): void => {
    const text = textIn(tree, path);
    findings.push(...findingsOf({ path, text, lines: new Lines(text) }, id, [remark], selection));
  };

  if (selection.has("duplicate-code")) {
    function* logic(one: Tree, some: string[]): Generator<[string, string]> {
      for (const path of some.filter(
        (file) => isSource(file) && !isTestFile(file) && !NOT_SHARED.test(file),
      )) {
        const text = textIn(one, path);
        const isCompiled = path.endsWith(".js") && one.has(path.replace(/js$/, "ts"));
        if (isHandWritten(path, text) && !isCompiled) yield [path, text];
      }
    }
    const isChanged = new Set(changed);
    for (const { copy, twin } of newCopies(
      logic(old, changed),
      logic(tree, changed),
      logic(
        tree,
        tree.paths().filter((path) => !isChanged.has(path)),
      ),
    )) {
      report(copy.path, "duplicate-code", {
        at: copy,
        message: `lines ${copy.line} to ${copy.lastLine} repeat ${twin.path}:${twin.line}`,
      });
    }
  }
  if (
    change.references.length === 0 ||
    !(selection.has("unused-file") || selection.has("unused-function"))
  )
    return findings;

  const facts = new FactStore(store);
  const [before, after] = [new Graph(old, facts), new Graph(tree, facts)];
  await Promise.all([before.load(changed), after.load(changed)]);
  const mentions = (word: string): number => {
    const pattern = new RegExp(`(?<![\\w$-])${word.replace(/\W/g, "\\$&")}(?![\\w$-])`, "g");
    return [...texts()].reduce(
      (sum, [, text]) => sum + (text.includes(word) ? (text.match(pattern)?.length ?? 0) : 0),
      0,
    );
  };
  const isOrphan = async (path: string): Promise<boolean> => {
    const stem = posix.parse(path).name;
    if (
      !tree.has(path) ||
      !isSource(path) ||
      isTestFile(path) ||
      needsNoImport(path) ||
      ENTRY_POINT.test(path) ||
      /^#!|__main__/m.test(textIn(tree, path))
    )
      return false;
    const naming = [...texts()].filter(([other, text]) => other !== path && text.includes(stem));
    await after.load(naming.map(([other]) => other));
    return !naming.some(
      ([other, text]) =>
        after.edgesOf(other).some((edge) => fileOf(edge) === path) ||
        text.includes(posix.basename(path)) ||
        (!isSource(other) && text.includes(`/${stem}`)),
    );
  };
  const dropped = changed.flatMap((path) => before.edgesOf(path)).filter(fileOf);
  const orphans = new Set<string>();
  for (const path of new Set([
    ...dropped.map((edge) => fileOf(edge) as string),
    ...changed.filter((one) => !old.has(one)),
  ])) {
    if (
      changed.some((other) => after.edgesOf(other).some((edge) => fileOf(edge) === path)) ||
      !(await isOrphan(path))
    )
      continue;
    orphans.add(path);
    report(path, "unused-file", {
      at: { start: 0, end: 0 },
      code: path,
      message: `nothing imports this file${old.has(path) ? " any more" : ""}`,
      effort: old.has(path) ? undefined : "high",
    });
  }
  const names = new Map(
    dropped.flatMap((edge) =>
      edge.import.names.map((name) => [name.split(" ")[0] as string, fileOf(edge) as string]),
    ),
  );
  for (const [name, path] of names) {
    const declared =
      /^\w+$/.test(name) && !orphans.has(path) && !needsNoImport(path)
        ? new RegExp(`\\b(?:function\\*?|def|const) (${name})\\b(?! = [^(a])`, "d").exec(
            textIn(tree, path),
          )?.indices?.[1]
        : undefined;
    if (declared && mentions(name) === 1)
      report(path, "unused-function", {
        at: { start: declared[0], end: declared[1] },
        message: `the change removed the last use of \`${name}\``,
      });
  }
  facts.save(tree);
  return findings;
}
