import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Program } from "../ir/program.ts";
import { bare, programOf, type Value } from "./summary/value.ts";

export interface Visit {
  /** Functions, and statements at the top level or in a class's body. */
  nodes: Set<Node>;
  /** The imports, variables and fields whose values may be given anywhere in the file. */
  names: Set<string>;
}

function statementOf(program: Program, node: Node): Node {
  const { kinds } = program.dialect;
  let statement = node;
  while (statement.parent?.parent && !kinds.class.has(statement.parent.parent.kind))
    statement = statement.parent;
  return statement;
}

function nameOf(value: Value): string | undefined {
  if (value.is === "named")
    return /^(?:import|function|class|global)$/.test(value.of.is) ? value.name : undefined;
  if (value.is === "shared") return value.binding.scope.parent ? undefined : value.binding.name;
  return value.is === "member" && bare(value.object).is === "self"
    ? value.key.replace("#", "")
    : undefined;
}

/** The code that the answers of an analysis rest on. */
export class Visited {
  readonly files = new Map<Program, Visit>();
  /** The names of the functions whose callers were looked for. */
  readonly sought = new Set<string>();

  /** For each file, the others whose results, checks or constants its values took. */
  readonly leans = new Map<Program, Set<Program>>();
  private readonly types = new Set<string>();

  private visitTo(program: Program): Visit {
    return cached(this.files, program, () => ({ nodes: new Set(), names: new Set() }));
  }

  addLean(from: Program, to: Program): void {
    if (from !== to) cached(this.leans, from, () => new Set()).add(to);
  }

  addName(program: Program, name: string): void {
    this.visitTo(program).names.add(name);
  }

  addCode(program: Program, node: Node): void {
    this.visitTo(program).nodes.add(node);
  }

  addDeclaration(program: Program, name: string): void {
    const [first] = program.bindings.words
      .nodesOf(name)
      .filter(({ parent }) => parent?.children[0]?.text === name && parent.children.length > 1);
    if (first) this.addCode(program, statementOf(program, first.parent as Node));
  }

  addTypesIn(program: Program, type: Node): void {
    for (const name of type.text.match(/\b[A-Z]\w*/g) ?? []) {
      const key = `${program.path}\0${name}`;
      if (!this.types.has(key)) this.addDeclaration(program, name);
      this.types.add(key);
    }
  }

  /** `isOnTheSide`: only what kind of thing it is was asked, which an edit seldom changes. */
  addValue(value: Value, isOnTheSide: boolean): void {
    const program = programOf(value);
    const { nodes, names } = this.visitTo(program);
    const { fn } = value.at.region;
    const name = nameOf(value);
    if (name) names.add(name);
    if (fn !== program.root && !isOnTheSide) nodes.add(fn);
    else if (
      fn === program.root &&
      value.node.parent &&
      !/^(?:import|function|class|shared)$/.test(value.is)
    )
      nodes.add(statementOf(program, value.node));
  }
}
