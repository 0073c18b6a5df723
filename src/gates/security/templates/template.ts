import { EACH, type Path } from "../../../flow/index.ts";
import type { Span } from "../../../model/finding.ts";

/** A place that prints parts of the template's context unescaped. */
export interface RawOutput extends Span {
  /** How the engine spells it, as in `|safe`. */
  form: string;
  paths: Path[];
}

export interface Include {
  name: string;
  scope: Scope;
}

export interface Template {
  outputs: RawOutput[];
  /** The templates that are rendered with the same context, layouts among them. */
  includes: Include[];
}

/** What the names that a template declares stand for. An empty list is nothing from the context. */
export type Scope = ReadonlyMap<string, Path[]>;

const PATH = /(?<![\w$.])[A-Za-z_$][\w$]*(?:\??\.[\w$]+|\[["']?[\w-]+["']?\])*/g;

export function lookUp(scope: Scope, written: string): Path[] {
  const [root = "", ...keys] = written.match(/[\w$-]+/g) ?? [];
  return (scope.get(root) ?? [[root]]).map((path) => [...path, ...keys]);
}

/** The parts of the context that an expression with no calls names. */
export function pathsIn(scope: Scope, expression: string): Path[] {
  const code = expression.replace(/(?<!\[)(?:"[^"]*"|'[^']*')(?!\])/g, "");
  return (code.match(PATH) ?? []).flatMap((written) => lookUp(scope, written));
}

export const itemsOf = (paths: Path[]): Path[] => paths.map((path) => [...path, EACH]);

export const declared = (scope: Scope, name: string, paths: Path[]): Scope =>
  new Map([...scope, [name, paths]]);

export const spanOf = ({ index, 0: whole }: RegExpExecArray): Span => ({
  start: index,
  end: index + whole.length,
});
