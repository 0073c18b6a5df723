import type { Node } from "../../../syntax/node.ts";
import type { Program } from "../../ir/program.ts";
import type { Analysis, Mentions } from "../contract.ts";
import { valuesOf } from "../summary/summary.ts";
import { bare, type Value } from "../summary/value.ts";
import { isOfLibrary } from "./library-references.ts";

/** What a search for callers is after. It tells a mention of that from one of a namesake. */
export class Sought {
  /** The function and its class. Empty for a value that no reference can be checked against. */
  readonly nodes = new Set<Node>();
  /** For a method, every type that its object can be declared as. */
  types: string[] = [];
  /** How many mentions were on an object of which nothing is known. */
  unknownOwners = 0;
  private readonly analysis: Analysis;
  private readonly home: Program;

  constructor(analysis: Analysis, home: Program) {
    this.analysis = analysis;
    this.home = home;
  }

  /** Only for what has a name, by which it is known again after an edit. */
  mentionsOf({ path }: Program, key: string): Mentions | undefined {
    const { home, analysis, types } = this;
    const names = [...this.nodes].map(
      (node) => (node.field("name") ?? home.dialect.functionName(node))?.text,
    );
    const subject = [home.path, names, types, path, key].join(" ");
    const [fn] = this.nodes;
    return fn && names.every(Boolean)
      ? analysis.project.mentionsFor?.(subject, home, fn)
      : undefined;
  }

  isMeantBy(program: Program, node: Node): boolean {
    const { project, types } = this.analysis;
    const call = program.dialect.typing && program.call(program.userOf(node).user);
    const declared =
      program.dialect.typing &&
      types.calleeAt(program, node, call?.callee === node ? call : undefined);
    if (declared) {
      const nodes = [
        ...declared.functions.map(({ fn }) => fn),
        ...declared.classes.map((one) => one.node),
      ];
      return nodes.some((one) => this.nodes.has(one));
    }
    return (
      !isOfLibrary(project, program, node) &&
      valuesOf(program, node).some(({ value }) => this.mayBe(value))
    );
  }

  private mayBe(reference: Value): boolean {
    const { analysis } = this;
    const shapes = analysis.shapesOf(reference, undefined, "few");
    if (shapes.some(({ value, path }) => path.length === 0 && this.nodes.has(value.node)))
      return true;
    const member = bare(reference);
    if (member.is !== "member" || this.types.length === 0) return false;
    const owners = analysis.shapesOf(member.object, undefined);
    // Nothing shows what the receiver is, so it may be one of ours.
    if (owners.some(({ value, instance }) => value.is === "parameter" && !instance))
      this.unknownOwners++;
    return owners.some(
      ({ instance }) => instance && !instance.isExact && this.types.includes(instance.name),
    );
  }
}
