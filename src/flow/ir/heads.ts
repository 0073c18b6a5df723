import type { Node } from "../../syntax/node.ts";
import type { Program } from "./program.ts";
import type { Declarations } from "./typing.ts";
import { descend } from "./words.ts";

/** Code outside the bodies of functions, which tells other code what a name stands for. */
export interface Head {
  is: "import" | "function" | "constructor" | "variable" | "other";
  program: Program;
  /** The declaration or the statement. */
  node: Node;
  /** A variable's value, or a constructor's parameters. */
  given?: Node | undefined;
  /** What it declares. None for a package clause, say, which may bear on any name. */
  names: string[];
}

type Part = Omit<Head, "program">;

/** What only a compiler or a reader looks at. */
const RUNS_NOTHING = /^(?:interface_declaration|type_alias_declaration|string)$/;

/** The statement at the top level, or in a class's body, that holds a node. */
export function statementOf(program: Program, node: Node): Node {
  const { kinds } = program.dialect;
  let statement = node;
  while (statement.parent?.parent && !kinds.class.has(statement.parent.parent.kind))
    statement = statement.parent;
  return statement;
}

function declarationAround(node: Node, { kinds, namesOf }: Declarations): Part | undefined {
  // A keyword stands before the declaration that it opens.
  const own = [node, ...node.children.slice(0, 1)].find(({ kind }) => kinds.has(kind));
  const declaration = own ?? node.closest(kinds);
  const is = declaration?.kind.startsWith("import") ? "import" : "other";
  return declaration && { is, node: declaration, names: namesOf(declaration) };
}

/** A definition ends with its function, or with a semicolon after that. */
function functionDefinedBy(program: Program, statement: Node): Part | undefined {
  const { kinds, functionName, constructorName } = program.dialect;
  const ends = [1, 2].map((back) => descend(statement, statement.end - back, kinds.function));
  const fn = [statement, ...ends].find(({ kind }) => kinds.function.has(kind));
  const name = fn && statementOf(program, fn) === statement ? functionName(fn)?.text : undefined;
  if (!name) return undefined;
  return name === constructorName
    ? { is: "constructor", node: statement, names: [], given: fn?.field("parameters") }
    : { is: "function", node: statement, names: [name] };
}

function variableDefinedBy({ dialect }: Program, statement: Node): Part | undefined {
  let node = statement;
  while (!dialect.assignment(node) && node.children.length === 1) node = node.children[0] as Node;
  const { target, value } = dialect.assignment(node) ?? {};
  return target && dialect.kinds.name.has(target.kind)
    ? { is: "variable", node: statement, names: [target.text], given: value }
    : undefined;
}

function statementAround(program: Program, node: Node): Part | undefined {
  const statement = statementOf(program, node);
  if (statement.kind.startsWith("import")) return { is: "import", node: statement, names: [] };
  const [first, second] = statement.children;
  if (RUNS_NOTHING.test(statement.kind) || (!second && RUNS_NOTHING.test(first?.kind ?? "")))
    return undefined;
  const defined = functionDefinedBy(program, statement) ?? variableDefinedBy(program, statement);
  return defined ?? { is: "other", node: statement, names: [] };
}

/** Undefined in the body of a function, and between statements. */
export function headAt(program: Program, offset: number): Head | undefined {
  const { root, dialect } = program;
  const node = descend(root, offset, dialect.kinds.function);
  const body = dialect.kinds.function.has(node.kind) ? node.field("body") : undefined;
  if (node === root || (body && offset >= body.start)) return undefined;
  const { typing } = dialect;
  const part = typing
    ? declarationAround(node, typing.declarations)
    : statementAround(program, node);
  return part && { ...part, program };
}
