import type { Span } from "../../model/finding.ts";

export interface Scope {
  names: Map<string, Term>;
  outer?: Scope;
}

type Shape =
  | { is: "text"; text: string }
  | { is: "name"; name: string; scope: Scope }
  | { is: "member"; of: Term; name: string }
  | { is: "module"; specifier: string }
  /** Also `new`, and a JSX element, whose children are its arguments. */
  | { is: "call"; callee: Term; args: Term[]; named: Map<string, Term> }
  | { is: "object"; fields: Map<string, Term>; spread: Term[] }
  | { is: "class"; fields: Map<string, Term>; bases: Term[]; decorators: Term[] }
  | { is: "function"; parameters: Term[]; body: Term[]; returns: Term[]; decorators: Term[] }
  | { is: "parameter"; name: string; needsValue: boolean }
  /** A `sum` is a `+` or a string with holes. */
  | { is: "list" | "sum" | "other"; parts: Term[] };

type Place = Span & { file: string };

/** An expression of any language, as plain data that outlives its syntax tree. */
export type Term = Shape & Place;
export type TermOf<Kind> = Term & { is: Kind };
export type Call = TermOf<"call">;

/** What one file defines and does. */
export class Outline {
  readonly file: string;
  readonly scope: Scope = { names: new Map() };
  readonly exports = new Map<string, Term>();
  /** The modules all of whose names it passes on. */
  readonly stars: Term[] = [];
  readonly terms: Term[] = [];

  constructor(file: string) {
    this.file = file;
  }

  add<S extends Shape>({ start, end }: Span, shape: S): S & Place {
    const term = Object.assign(shape, { file: this.file, start, end });
    this.terms.push(term);
    return term;
  }

  get calls(): Call[] {
    const calls = this.terms.filter((term) => term.is === "call");
    return calls.sort((a, b) => a.end - b.end);
  }
}

export const scopeIn = (outer: Scope): Scope => ({ names: new Map(), outer });

/** The first value stands, since later ones are mostly given under a condition. */
export function bind(scope: Scope, name: string, value: Term): void {
  if (!scope.names.has(name)) scope.names.set(name, value);
}

export function lookUp(scope: Scope | undefined, name: string): Term | undefined {
  return scope && (scope.names.get(name) ?? lookUp(scope.outer, name));
}

/** The last word of a name, as it is written. */
export function wordOf(term: Term | undefined): string {
  return term && "name" in term ? term.name : "";
}

export function partsOf(term: Term): Term[] {
  switch (term.is) {
    case "member":
      return [term.of];
    case "call":
      return [term.callee, ...term.args, ...term.named.values()];
    case "object":
      return [...term.fields.values(), ...term.spread];
    case "class":
      return [...term.decorators, ...term.bases, ...term.fields.values()];
    case "function":
      return [...term.decorators, ...term.body];
    default:
      return "parts" in term ? term.parts : [];
  }
}
