import type { Program } from "../../flow/index.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import { isMarkup } from "../../languages/scripts.ts";
import { regex, regexWith } from "../../model/regex.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { type Remark, type Reviewer, removal } from "./rule.ts";

/**
 * In `import fs from "fs"` or `from time import time`, the module's name is no use of the imported
 * one.
 */
const MODULE_NAME = /\b(?:from ?|require\()(["'])[\w@:./~#$-]+\1|^from [\w.]+(?= import\b)/gm;

/**
 * Counts words, not variables: a name in a type, a template, a string or a comment may well be a
 * use.
 */
function onlyOnceIn(text: string): (name: string) => boolean {
  const counts = new Map<string, number>();
  for (const word of text.replace(MODULE_NAME, " ").match(/[\p{L}\d_]+/gu) ?? [])
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return (name) => counts.get(name) === 1 && !name.startsWith("_");
}

const IMPLICIT =
  /^(?:React|h|m|createElement|jsx|Fragment|signals|models|tasks|admin|readline|annotations)$/;

/** Each name that an import statement binds, with the piece of the statement that does so. */
function importedBy(statement: Node): { piece: Node; name: string }[] {
  if (statement.kind === "import_declaration") {
    const piece = statement.child("asterisk") ? undefined : statement.child("scoped_identifier");
    return piece ? [{ piece, name: piece.field("name")?.text ?? "" }] : [];
  }
  if (statement.kind !== "import_statement" || !statement.field("source")) {
    const pieces = statement.children.filter(
      (child) => child !== statement.field("module_name") && child.kind !== "import_require_clause",
    );
    return pieces.map((piece) => ({ piece, name: piece.field("alias")?.text ?? piece.text }));
  }
  const pieces = (statement.child("import_clause")?.children ?? []).flatMap((part) =>
    part.kind === "named_imports" ? part.children : [part],
  );
  return pieces.map((piece) => ({
    piece,
    name: (piece.field("alias") ?? piece.field("name") ?? piece.children[0] ?? piece).text,
  }));
}

const ASKS_TO_STAY = regexWith("i")`
  -disable-next-line|biome-ignore|\bmust (?:remain|stay)|\b(?:do not|don't) remove|side.effect
  |\bre-?export
`;

/** Whether a comment on these lines, or just above them, says that they are meant to stay. */
function isExcused({ start, end }: Node, text: string): boolean {
  const above = text
    .slice(Math.max(0, start - 400), start)
    .split("\n")
    .slice(0, -1);
  const comments = above
    .slice(above.findLastIndex((line) => !/^\s*(?:\/\/|#)/.test(line)) + 1)
    .join(" ");
  return (
    /noqa|pylint|-disable|-ignore/i.test(text.slice(start, `${text}\n`.indexOf("\n", end))) ||
    ASKS_TO_STAY.test(comments)
  );
}

const ACTS_ON_LOAD = regex`
  \.(?:css|s[ac]ss|less|styl)\b|\b(?:auto|register|polyfills?|shims?|setup|instrument|init)
  (?:\.\w+)?["']$
`;

/** Whether the module is loaded for what that does. A model that is imported becomes a table. */
function isForEffect(statement: Node, text: string): boolean {
  const module = (statement.field("source") ?? statement.field("module_name"))?.text ?? "";
  return (
    ACTS_ON_LOAD.test(module) ||
    (/\bmodels?\b/.test(module) && /\.metadata\b|\bcreate_all\(/.test(text))
  );
}

export const unusedImport: Reviewer = (_, program, text, { isTaken }) => {
  if (program.path.includes("migrations/") || idiomsOf(program).review?.passesNamesOn?.(program))
    return [];
  const isOnce = onlyOnceIn(text);
  const kebab = (name: string): string =>
    name
      .replace(/(?<=.)[A-Z]/g, "-$&")
      .toLowerCase()
      .replace(/^v-?/, "");
  const isUnused = ({ name }: { name: string }): boolean =>
    isOnce(name) &&
    !IMPLICIT.test(name) &&
    !(isMarkup(program.path) && /-/.test(kebab(name)) && text.includes(kebab(name))) &&
    !(name.startsWith("v") && program.path.endsWith(".vue")) &&
    !isTaken(name);
  const statements = program.root.children.filter(({ kind }) =>
    /^import_(?:statement|from_statement|declaration)$/.test(kind),
  );
  const imports = statements.map((statement) => {
    const all = importedBy(statement);
    const unused =
      isExcused(statement, text) || isForEffect(statement, text) ? [] : all.filter(isUnused);
    return { statement, unused, goes: unused.length > 0 && unused.length === all.length };
  });
  const last = imports.every(({ goes }) => goes) ? statements.at(-1) : undefined;
  const rest = (last && idiomsOf(program).review?.inPlaceOfImports?.(program)) ?? "";
  return imports.flatMap(({ statement, unused, goes }) =>
    unused.map(
      ({ piece, name }): Remark => ({
        at: piece,
        message: `\`${name}\` is imported and never used`,
        code: name,
        edit: goes ? { ...statement.span, text: statement === last ? rest : "" } : removal(piece),
      }),
    ),
  );
};

function unusedDeclarations(program: Program, text: string, wantsFunctions: boolean): Remark[] {
  const { kinds } = program.dialect;
  const isOnce = onlyOnceIn(text);
  const { review } = idiomsOf(program);
  if (!review) return [];
  return program.root.findAll(anyKind(review.kinds.declarations)).flatMap((node): Remark[] => {
    const name = node.field("name") ?? node.field("left");
    const value = program.dialect.assignment(node)?.value ?? node;
    const isHidden = !!review.isHiddenByName?.(node, name?.text ?? "");
    if (
      name?.kind !== "identifier" ||
      kinds.function.has(value.kind) !== wantsFunctions ||
      !(isOnce(name.text) || (isHidden && text.split(name.text).length === 2))
    )
      return [];
    const scope = node.closest(new Set([...kinds.function, ...kinds.class]));
    const isExported = [node.parent, node.parent?.parent].some((holder) =>
      /^(?:export_statement|decorated_definition|ambient_declaration)$/.test(holder?.kind ?? ""),
    );
    const isReachable = scope
      ? kinds.class.has(scope.kind) || /\b(?:locals|vars|eval)\(/.test(scope.text)
      : !isHidden && review.sharesTopLevel(program);
    // Another module may import even a function that its name hides.
    return isExported ||
      isReachable ||
      isExcused(name, text) ||
      /^(?:await )?using\b/.test(node.parent?.text ?? "")
      ? []
      : [
          {
            at: name,
            message: `\`${name.text}\` is never used`,
            effort: !scope && isHidden ? "high" : undefined,
          },
        ];
  });
}

export const unusedVariable: Reviewer = (_, program, text) =>
  unusedDeclarations(program, text, false);
export const unusedFunction: Reviewer = (_, program, text) =>
  unusedDeclarations(program, text, true);
