import type { Span } from "../model/finding.ts";
import { cached } from "../model/maps.ts";
import { contains, type Node } from "../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import type { Branch, Path } from "./dialect.ts";
import { type Fact, Facts, type Proof } from "./facts.ts";
import type { Danger } from "./knowledge.ts";
import type { Program } from "./program.ts";
import type { Kind } from "./step.ts";
import { getterKey } from "./step-method.ts";

/** A variable, or the name of a global. */
type Root = Binding | string;

/** A stretch of code in which part of a variable is known to have passed a check. */
interface Check {
  region: Span;
  keys: Path;
  proof: Proof;
  /** A write in here, after the test, is the fallback for a value that failed. */
  statement: Span;
}

/**
 * How many variables may lie between a value and the test of it, as in `url = new URL(x)` and `host
 * = url.hostname`.
 */
const MOST_HOPS = 3;

function suffices(proofs: Set<Proof>, danger: Danger): boolean {
  if (proofs.has("all") || proofs.has(danger)) return true;
  if (proofs.has("listed")) return danger !== "html" && danger !== "code";
  return danger === "redirect" && proofs.has("slash") && proofs.has("no-double-slash");
}

/** Finds the allow-lists, patterns and prefix checks that stand between a value and its use. */
export class Checks {
  private readonly program: Program;
  private readonly facts: Facts;
  private readonly kindOf: (node: Node) => Kind | undefined;
  private readonly known = new Map<Root, Check[]>();

  constructor(program: Program, kindOf: (node: Node) => Kind | undefined) {
    this.program = program;
    this.kindOf = kindOf;
    this.facts = new Facts(program, kindOf);
  }

  /**
   * With a write, the question is about its value alone, which may have been checked before its own
   * block ended.
   */
  prove(read: Node, path: Path, danger: Danger, write?: Node): boolean {
    const root = this.program.bindingOf(read) ?? read.text;
    const writes = typeof root === "string" ? [] : root.writes;
    const applies = ({ region, keys, statement }: Check): boolean =>
      (write
        ? this.follows(write, region, statement) && read.start >= region.end
        : contains(region, read)) &&
      keys.every((key, at) => key === path[at]) &&
      !(write ? [] : writes).some(
        ({ at }) =>
          at.start >= region.start &&
          at.end <= read.start &&
          !contains(statement, at) &&
          !this.keepsValue(at),
      );
    const proofs = new Set(
      cached(this.known, root, () => this.checksOf(root))
        .filter(applies)
        .map((check) => check.proof),
    );
    return suffices(proofs, danger);
  }

  /** Whether a predicate lets through only items in which this part is safe. */
  proveItems(predicate: Node, path: Path, danger: Danger): boolean {
    const [result, another] = this.program.resultsOf(predicate);
    return (
      !another &&
      !!result &&
      this.facts.of(result, true).some(({ subject, proof }) => {
        const from = this.program.bindingOf(subject)?.writes[0]?.from;
        const isItem =
          from?.is === "parameter" &&
          from.fn === predicate &&
          from.path.every((key, at) => key === path[at]);
        return isItem && suffices(new Set([proof]), danger);
      })
    );
  }

  private follows(write: Node, region: Span, statement: Span): boolean {
    return (
      region.start === statement.end &&
      write.end <= statement.start &&
      write.closest(this.program.dialect.kinds.block)?.end === region.end
    );
  }

  /** A constant put in place of a checked value leaves it safe. */
  private keepsValue(write: Node): boolean {
    const value = this.program.dialect.assignment(write)?.value;
    return value !== undefined && this.kindOf(value) === undefined;
  }

  private checksOf(root: Root): Check[] {
    const inTests =
      typeof root === "string"
        ? []
        : root.writes.filter(({ at }) => at.kind === "named_expression").map(({ at }) => at);
    const reads =
      typeof root === "string"
        ? this.program.bindings.occurrencesOf(root)
        : [...root.reads, ...inTests];
    if (reads.length < 2) return [];
    const tests = new Set<Node>();
    this.collectTests(reads, tests, new Set([root]), 0);
    return [...tests].flatMap((node) => {
      const choice = this.program.dialect.literalCases(node);
      if (choice)
        return choice.cases.flatMap((region) =>
          this.toChecks(root, [{ subject: choice.subject, proof: "all" }], region, choice.subject),
        );
      const branch = this.program.dialect.branch(node);
      if (!branch) return this.toChecks(root, this.facts.of(node, true), this.after(node), node);
      return [true, false].flatMap((holds) => {
        const facts = this.facts.of(branch.test, holds);
        if (facts.length === 0) return [];
        const inside = holds ? branch.whenTrue : branch.whenFalse;
        const after = this.settles(root, branch, holds) ? this.after(node) : undefined;
        return [
          ...this.toChecks(root, facts, inside, branch.test),
          ...this.toChecks(root, facts, after, node),
        ];
      });
    });
  }

  /**
   * Gathers the branches, and the calls made for their effect, that look at these reads or at
   * variables made from them.
   */
  private collectTests(reads: Node[], tests: Set<Node>, seen: Set<Root>, hops: number): void {
    const { program } = this;
    const { dialect } = program;
    for (const read of reads) {
      for (
        let node = read;
        node.parent && !dialect.kinds.block.has(node.parent.kind);
        node = node.parent
      ) {
        const { parent } = node;
        if (dialect.kinds.branch.has(parent.kind) && dialect.branch(parent)?.test === node)
          tests.add(parent);
        if (dialect.literalCases(parent)?.subject === node) tests.add(parent);
        if (parent.kind === "expression_statement" && program.call(node)) tests.add(node);
        const assignment = hops < MOST_HOPS ? dialect.assignment(parent) : undefined;
        if (assignment?.value !== node) continue;
        const names = dialect.kinds.name.has(assignment.target.kind)
          ? [assignment.target]
          : assignment.target.children;
        for (const derived of names.flatMap(
          (name) => (dialect.kinds.name.has(name.kind) && program.bindings.of(name)) || [],
        )) {
          if (!seen.has(derived))
            this.collectTests(derived.reads, tests, seen.add(derived), hops + 1);
        }
      }
    }
  }

  /** Whether the other side of a branch leaves, or replaces the variable with a constant. */
  private settles(root: Root, branch: Branch, holds: boolean): boolean {
    const other = holds ? branch.falseBlock : branch.trueBlock;
    if (other === undefined || other === "leaves") return other === "leaves";
    const replaces =
      typeof root !== "string" &&
      root.writes.some(({ at }) => contains(other, at) && this.isFallback(at));
    return replaces || this.program.dialect.leaves(other);
  }

  private isFallback(write: Node): boolean {
    const value = this.program.dialect.assignment(write)?.value;
    return (
      value !== undefined &&
      ((this.kindOf(value) ?? "dynamic") === "dynamic" ||
        this.program.knowledge.ownAddress.has(this.program.nameOf(value)))
    );
  }

  /** From the end of a statement to the end of its block, and on past a `try` that holds it. */
  private after(node: Node): Span {
    const { block } = this.program.dialect.kinds;
    let holder = node.closest(block);
    while (
      /^(?:try|with)_statement$/.test(holder?.parent?.kind ?? "") ||
      holder?.kind === "with_statement"
    )
      holder = holder?.closest(block);
    return { start: node.end, end: (holder ?? this.program.root).end };
  }

  private toChecks(root: Root, facts: Fact[], region: Span | undefined, statement: Span): Check[] {
    return facts.flatMap(({ subject, proof }) => {
      const keys = region && this.keysFrom(root, subject);
      return region && keys ? [{ region, keys, proof, statement }] : [];
    });
  }

  /** The path from a variable to this expression, if it is that variable or a part of it. */
  private keysFrom(root: Root, node: Node): Path | undefined {
    const { program } = this;
    const expr = program.expr(node);
    if ((program.bindingOf(node) ?? (expr.is === "name" && expr.name)) === root) return [];
    const method = expr.is === "call" ? program.method(expr) : undefined;
    const key =
      expr.is === "member"
        ? String((expr.index && program.literal(expr.index)) ?? expr.key)
        : expr.is === "call" && method?.name === "get" && getterKey(program, expr);
    const owner = expr.is === "member" ? expr.object : method?.receiver;
    const keys = key && owner ? this.keysFrom(root, owner) : undefined;
    return key && keys ? [...keys, key] : undefined;
  }
}
