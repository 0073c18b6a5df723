import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import { statementOf } from "../ir/heads.ts";
import type { Program } from "../ir/program.ts";
import { bare, programOf, type Value } from "./summary/value.ts";

const knownDeclarations = (): Map<string, Node | undefined> => new Map();

/** A function, or a file's top level, with all that the traces through it rest on. */
export class Visit {
  readonly program: Program;
  readonly fn: Node;
  /** Where a trace may go on from it. */
  readonly next = new Set<Visit>();
  /** Functions, and statements at the top level or in a class's body, each with its file. */
  readonly code = new Map<Node, Program>();
  /** The imports, variables and fields whose values may be given anywhere in their files. */
  readonly names = new Map<Program, Set<string>>();
  /** The names whose uses it looked for, to go on there. */
  readonly sought = new Set<string>();
  /** Those of them whose uses may make its own values safe, or other values. */
  readonly vouchers = new Set<string>();

  constructor(program: Program, fn: Node) {
    this.program = program;
    this.fn = fn;
    if (fn !== program.root) this.code.set(fn, program);
  }
}

function nameOf(value: Value): string | undefined {
  if (value.is === "named")
    return /^(?:import|function|class|global)$/.test(value.of.is) ? value.name : undefined;
  if (value.is === "shared") return value.binding.scope.parent ? undefined : value.binding.name;
  return value.is === "member" && bare(value.object).is === "self"
    ? value.key.replace("#", "")
    : undefined;
}

/**
 * The code that the answers of an analysis rest on. What a question on the side reads is put down
 * to the function in which the trace stands that asked it.
 */
export class Visited {
  readonly visits = new Map<Node, Visit>();
  /** The files that hand a sought function on, and so lead to more of its callers. */
  readonly passers = new Set<Program>();
  /** The expressions by which a call's result, or a part of it, came to be some function. */
  readonly suppliers = new Map<Node, Program>();
  private current: Visit;

  constructor(program: Program) {
    this.current = this.visitTo(program, program.root);
  }

  private visitTo(program: Program, fn: Node): Visit {
    return cached(this.visits, fn, () => new Visit(program, fn));
  }

  standIn(program: Program, fn: Node): void {
    if (this.current.fn !== fn) this.current = this.visitTo(program, fn);
  }

  addStepTo(program: Program, fn: Node): void {
    if (this.current.fn !== fn) this.current.next.add(this.visitTo(program, fn));
  }

  addName(program: Program, name: string, visit = this.current): void {
    cached(visit.names, program, () => new Set()).add(name);
  }

  addCode(program: Program, node: Node): void {
    this.current.code.set(node, program);
  }

  addSupplier(program: Program, node: Node): void {
    this.addCode(program, node);
    this.suppliers.set(node, program);
  }

  addSought(word: string, mayVouch = false): void {
    this.current.sought.add(word);
    if (mayVouch) this.current.vouchers.add(word);
  }

  addDeclaration(program: Program, name: string): void {
    const declaration = cached(program.shared(knownDeclarations), name, () =>
      program.bindings.words
        .nodesOf(name)
        .find(({ parent }) => parent?.children[0]?.text === name && parent.children.length > 1),
    );
    if (declaration) this.addCode(program, statementOf(program, declaration.parent as Node));
  }

  addTypesIn(program: Program, type: Node): void {
    for (const name of type.text.match(/\b[A-Z]\w*/g) ?? []) this.addDeclaration(program, name);
  }

  /** `kind`: only what kind of thing it is was asked, which an edit of a function seldom changes. */
  addValue(value: Value, askedFor: "trace" | "origins" | "kind"): void {
    const program = programOf(value);
    const { fn } = value.at.region;
    const visit = askedFor === "trace" ? this.visitTo(program, fn) : this.current;
    const name = nameOf(value);
    if (name) this.addName(program, name, visit);
    if (fn !== program.root) {
      if (askedFor === "origins") visit.code.set(fn, program);
    } else if (value.node.parent && !/^(?:import|function|class|shared)$/.test(value.is))
      visit.code.set(statementOf(program, value.node), program);
  }
}
