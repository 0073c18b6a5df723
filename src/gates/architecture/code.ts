import { type CodePattern, type Entry, ruleOf } from "../../config/architecture.ts";
import { type Program, programOf } from "../../flow/index.ts";
import type { Probe, Spot } from "../../graph/facts.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import { regex } from "../../model/regex.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { digest } from "../../system/digest.ts";
import { importedGlobals } from "./imported-globals.ts";
import { renaming } from "./names.ts";
import { publicNames } from "./public-names.ts";

const spot = (node: Node, message: string, fix: string, code = message): Spot => ({
  ...node.span,
  message,
  fix,
  code,
});
const atTop = (message: string, fix: string): Spot => ({
  start: 0,
  end: 0,
  message,
  fix,
  code: message,
});
const shown = (pattern: CodePattern): string =>
  `\`${typeof pattern === "string" ? pattern : JSON.stringify(pattern)}\``;

/** Outside a function, Go's grammar takes `a.B(c)` for the conversion of a type. */
function goRuleOf(pattern: CodePattern): object {
  if (typeof pattern !== "string" || !/^[\w$.]+\(.*\)$/s.test(pattern)) return ruleOf(pattern);
  return { pattern: { context: `func f() { ${pattern} }`, selector: "call_expression" } };
}

function matchesOf({ root, dialect }: Program, pattern: CodePattern): Node[] | undefined {
  try {
    return root.findAll(dialect.family === "go" ? goRuleOf(pattern) : ruleOf(pattern));
  } catch {
    // The config was checked against every grammar, so this pattern is in another language than
    // this file.
    return undefined;
  }
}

function forbidden(program: Program, patterns: CodePattern[]): Spot[] {
  return patterns.flatMap((pattern) =>
    (matchesOf(program, pattern) ?? []).map((node) =>
      spot(
        node,
        `holds the forbidden pattern ${shown(pattern)}`,
        "Move this code to a file in which it is allowed.",
        digest(shown(pattern) + normalForm(node.children[0] ?? node)),
      ),
    ),
  );
}

const globalSpot = (node: Node, name: string): Spot =>
  spot(
    node,
    `uses the global \`${name}\` (forbidGlobals)`,
    "Take it, or its result, as a parameter.",
  );

function globalsUsed(program: Program, names: string[]): Spot[] {
  if (program.dialect.freeName)
    return importedGlobals(program, names).map(({ node, name }) => globalSpot(node, name));
  const { kinds } = program.dialect;
  const lastWords = names.map((name) => name.replace(/.*\./, "").replace(/\W/g, "\\$&"));
  const regex = `(^|\\.)(${lastWords.join("|")})$`;
  const candidates =
    names.length === 0
      ? []
      : program.root.findAll({ ...anyKind([...kinds.name, ...kinds.member]), regex });
  return candidates.flatMap((node) => {
    const name = node.text
      .replace(/\?\./g, ".")
      .replace(/^(?:globalThis|window|self|global|builtins)\./, "");
    const [root] = node.findAll(anyKind(kinds.name));
    // Python's `os.environ` or `time.time` is reached through an import, not a global.
    const from = root && program.bindings.of(root)?.writes[0]?.from;
    const isOutside =
      root &&
      program.dialect.occurrence(root) &&
      (!program.bindings.of(root) || (from?.is === "import" && name.includes(".")));
    const isNamed =
      names.includes(name) ||
      (from?.is === "import" &&
        names.includes(name.replace(/^\w+\./, "")) &&
        name.split(".").length > 2);
    return isOutside && isNamed && !node.closest(new Set(["type_query"]))
      ? [globalSpot(node, name)]
      : [];
  });
}

const DICTATED_EXPORT = regex`
  ^(?:default|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|metadata|generate(?:Metadata|StaticParams)
  |get(?:ServerSide|Static)(?:Props|Paths)|dynamic|revalidate|runtime|loader|load|actions?
  |prerender)$
`;

function exportFaults(program: Program, rules: Entry<"conventions">["exports"]): Spot[] {
  const all = rules ? (publicNames(program) ?? idiomsOf(program).exportsOf(program)) : [];
  const byDefault = all.find(({ name }) => name === "default");
  const isModule = idiomsOf(program).canExportDefault(program.path);
  return [
    ...(rules?.default === "forbid" && byDefault
      ? [
          spot(
            byDefault.node,
            "has a default export (exports.default: forbid)",
            "Export it by name, and update its imports.",
          ),
        ]
      : []),
    ...(rules?.default === "require" && isModule && !byDefault
      ? [atTop("has no default export (exports.default: require)", "Add `export default`.")]
      : []),
    ...all.flatMap(({ node, name }) => {
      const better =
        rules?.name && !DICTATED_EXPORT.test(name) ? renaming(name, rules.name) : undefined;
      return better
        ? [spot(node, `the export \`${name}\` is not ${rules?.name}`, `Rename it to ${better}.`)]
        : [];
    }),
  ];
}

function passesOn(statement: Node): boolean {
  if (statement.kind === "export_statement")
    return (
      !statement.field("declaration") &&
      (statement.field("value")?.kind ?? "identifier") === "identifier"
    );
  return (
    /^(?:(?:future_)?import_|package_|hash_bang|empty_)/.test(statement.kind) ||
    statement.children[0]?.kind === "string" ||
    /^__all__\b|^if TYPE_CHECKING/.test(statement.text)
  );
}

export function inspect(entry: Entry<"purity"> | Entry<"conventions">): Probe["run"] {
  return (path, script, parsed) => {
    const program = programOf(path, script, parsed, []);
    if ("forbidGlobals" in entry)
      return [
        ...globalsUsed(program, entry.forbidGlobals),
        ...forbidden(program, entry.forbidPatterns),
      ];
    const missing = entry.requirePatterns.filter(
      (pattern) => matchesOf(program, pattern)?.length === 0,
    );
    const own = entry.reexportsOnly
      ? program.root.children.filter((statement) => !passesOn(statement))
      : [];
    return [
      ...exportFaults(program, entry.exports),
      ...own.map((node) =>
        spot(
          node,
          "holds code of its own (reexportsOnly)",
          "Move it into another file, and re-export it from here.",
        ),
      ),
      ...missing.map((pattern) =>
        atTop(
          `lacks the required pattern ${shown(pattern)}`,
          "Add it, or move the file to where it is not required.",
        ),
      ),
      ...forbidden(program, entry.forbidPatterns),
    ];
  };
}
