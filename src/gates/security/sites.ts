import { NameTable, type Origins, type Program } from "../../flow/index.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import type { Node } from "../../syntax/node.ts";
import { type Pattern, wordsIn } from "./prefilter.ts";
import type { Site } from "./rule.ts";

const EDGE = "[^A-Za-z0-9_$]";
const anyOf = (words: Iterable<string>): string =>
  `(?:${[...words].join("|").replaceAll("$", "\\$")})`;

export function wordsRegex(words: Iterable<string>): string {
  return `(?:^|${EDGE})${anyOf(words)}(?:${EDGE}|$)`;
}

const ALIASING_CALL = /(?:require|import|promisify|bind|partial|import_module)$/;

function aliasesMadeBy(program: Program, statement: Node): string[] {
  const assignment = program.dialect.assignment(statement);
  if (!assignment)
    return [...statement.text.matchAll(/(?:\bas|^import)\s+([\w$]+)/g)].map(
      (match) => match[1] as string,
    );
  const value = program.expr(assignment.value);
  const isAlias =
    value.is === "name" ||
    value.is === "member" ||
    (value.is === "call" && ALIASING_CALL.test(value.callee.text));
  return isAlias ? wordsIn(assignment.target.text) : [];
}

const LONGEST_ALIAS_CHAIN = 3;

/** These words, and every name that the file gives to something that holds one of them. */
function withAliases(program: Program, words: string[]): Set<string> {
  const all = new Set(words);
  const isNotOnlyCalled = (word: string): boolean => program.bindings.words.standsUncalled(word);
  let fresh = program.dialect.aliasRule ? words.filter(isNotOnlyCalled) : [];
  for (let round = 0; round < LONGEST_ALIAS_CHAIN && fresh.length > 0; round++) {
    const statements = program.root.findAll({
      ...program.dialect.aliasRule,
      regex: wordsRegex(fresh),
    });
    fresh = [
      ...new Set(statements.flatMap((statement) => aliasesMadeBy(program, statement))),
    ].filter((word) => !all.has(word));
    for (const word of fresh) all.add(word);
    fresh = fresh.filter(isNotOnlyCalled);
  }
  return all;
}

function siteAt(program: Program, node: Node): Site | undefined {
  const entry = program.dialect.entry(node);
  if (entry)
    return {
      form: "key",
      node,
      name: entry.key ?? "",
      head: entry.keyNode ?? node,
      value: entry.value,
    };
  const assignment = program.dialect.assignment(node);
  if (assignment) {
    const { target, value } = assignment;
    const expr = program.expr(target);
    if (expr.is !== "member" && !idiomsOf(program).security.variablesAreSettings) return undefined;
    const key = expr.is === "member" ? (program.literal(expr.index) ?? expr.key) : undefined;
    const name = expr.is === "member" ? `${program.nameOf(expr.object)}.${key}` : target.text;
    return { form: "assign", node, name, head: target, value };
  }
  const call = program.call(node);
  return call && { form: "call", node, name: program.nameOf(call.callee), head: call.callee, call };
}

/** Every place that one of the patterns names, with the patterns that name it. */
export function findSites(
  program: Program,
  patterns: Pattern[],
  ask: Origins,
  isWanted: (node: Node) => boolean = () => true,
): { site: Site; patterns: Pattern[] }[] {
  if (patterns.length === 0) return [];
  const table = new NameTable(
    patterns.map((pattern): [string, Pattern] => [pattern.pattern, pattern]),
  );
  const words = withAliases(program, [...new Set(patterns.map(({ word }) => word))]);
  // The name ends the callee, but for brackets, quotes, a cast or `.call`.
  const regex = `(?:^|${EDGE})${anyOf(words)}(?:${EDGE}*|\\s*\\.call| as [^.]*)$`;
  return program.root
    .findAll(program.dialect.sitesMatching(regex, program.hasJsx))
    .flatMap((node) => {
      const site = isWanted(node) ? siteAt(program, node) : undefined;
      if (!site) return [];
      const names = site.call ? ask.namesOf(site.head) : [site.name];
      const naming = names
        .flatMap((name) => table.all(name))
        .filter(({ form }) => form === site.form);
      // The last name is the one that declared types give.
      const name = names.findLast((one) => table.has(one));
      return name === undefined || naming.length === 0
        ? []
        : [{ site: { ...site, name }, patterns: [...new Set(naming)] }];
    });
}
