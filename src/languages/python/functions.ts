import { Lines } from "../../model/lines.ts";
import { contains, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { Script } from "../../syntax/script.ts";
import type { DeclaredFunction } from "../contract/functions.ts";

const FUNCTION = { kind: "function_definition" };
const DOES_NOTHING = /^(?:pass|\.\.\.|raise NotImplementedError\b.*)$/s;

const withDecorators = (fn: Node): Node =>
  fn.parent?.kind === "decorated_definition" ? fn.parent : fn;

function statementsOf(fn: Node): Node[] {
  const isDoc = ({ kind, children }: Node): boolean =>
    kind === "expression_statement" && children[0]?.kind === "string";
  return fn.field("body")?.children.filter((statement) => !isDoc(statement)) ?? [];
}

/** Indentation is meaning here, so the size of each block is part of the form. */
function formOf(fn: Node, statements: Node[]): string {
  const inner = fn.findAll(FUNCTION).slice(1).map(withDecorators);
  const ownBlocks = statements
    .flatMap((statement) => statement.findAll({ kind: "block" }))
    .filter((block) => !inner.some((other) => contains(other, block)));
  let form = statements.map(normalForm).join("");
  for (const other of inner) form = form.replace(normalForm(other), "");
  return `${form} ${ownBlocks.map(({ children }) => children.length).join()}`;
}

function nameOf(fn: Node): string {
  const owner = withDecorators(fn).parent?.parent;
  const names = [owner?.kind === "class_definition" ? owner : undefined, fn];
  return names.flatMap((node) => node?.field("name")?.text ?? []).join(".");
}

/** A lambda counts as part of the function round it. */
export function pythonFunctions(
  file: string,
  { syntax, text }: Script,
): Promise<DeclaredFunction[]> {
  const lines = new Lines(text);
  const describe = (fn: Node): DeclaredFunction[] => {
    const statements = statementsOf(fn);
    const [first] = statements;
    if (!first || statements.every((statement) => DOES_NOTHING.test(statement.text))) return [];
    const name = nameOf(fn);
    const [entry, end] = [lines.positionAt(first.start), lines.positionAt(fn.end)];
    const firstLine = lines.lineAt(withDecorators(fn).start);
    return [
      {
        name,
        file,
        line: lines.lineAt(fn.start),
        firstLine,
        entry,
        end,
        form: name + formOf(fn, statements),
      },
    ];
  };
  return withParsed(
    syntax,
    text,
    () => false,
    ({ root }) => root.findAll(FUNCTION).flatMap(describe),
  );
}
