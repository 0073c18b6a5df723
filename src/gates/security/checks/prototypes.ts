import { argumentsOf, type Program } from "../../../flow/index.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { hitsOfFlow } from "../flow-hits.ts";
import type { Detector } from "../rule.ts";

interface Lookup {
  object: Node;
  index: Node;
}

/** `object[index]`, where the index is not written out. */
function lookupAt(program: Program, node: Node): Lookup | undefined {
  const expr = program.expr(node);
  if (expr.is === "member" && expr.index && program.literal(expr.index) === undefined)
    return { object: expr.object, index: expr.index };
  // `table[key] ||= {}` and `table[key] || {}` give the prototype just as well.
  const [first] = expr.is === "operation" && expr.operator === "or" ? expr.operands : [];
  const inner = first ?? program.dialect.assignment(program.dialect.unwrap(node))?.target;
  return inner && lookupAt(program, inner);
}

/** The lookups that a function passes to itself for this parameter, as a deep merge does. */
function recursiveLookups(program: Program, object: Node): Lookup[] {
  const from = program.bindingOf(object)?.writes[0]?.from;
  if (from?.is !== "parameter") return [];
  return from.fn.findAll(anyKind(program.dialect.kinds.call)).flatMap((node) => {
    const call = program.call(node);
    const given = program.functionAt(call?.callee) === from.fn && argumentsOf(call)[from.index];
    return (given && lookupAt(program, given)) || [];
  });
}

/** The lookups that may have given an object. */
function lookupsBehind(program: Program, object: Node): Lookup[] {
  const values = program
    .definitions(object)
    .flatMap(({ from }) => (from.is === "value" && from.path.length === 0 ? [from.node] : []));
  return [
    ...[object, ...values].flatMap((value) => lookupAt(program, value) ?? []),
    ...recursiveLookups(program, object),
  ];
}

const hasNoPrototype = (program: Program, { object }: Lookup): boolean =>
  /^Object\.create\(null\)/.test(program.resolve(object).text);

/** A write under a key that the sender chose, to an object that the sender's key looked up. */
export const pollutedPrototypes: Detector = {
  rule: "prototype-pollution",
  find(program, _, { ask }) {
    // Code that names the key has thought of it, in more ways than a trace can judge.
    if (program.dialect.family !== "js" || program.mentions(/__proto__/)) return [];
    const writes = program.root.findAll({
      ...anyKind(program.dialect.kinds.assignment),
      regex: "^[^=]*\\]\\s*=",
    });
    return writes.flatMap((node) => {
      const target = program.dialect.assignment(node)?.target;
      const written = target && lookupAt(program, target);
      if (!target || !written) return [];
      const answerFor = ({ index: value }: Lookup) => ({
        value,
        ...ask.of(value, "prototype", { mildest: "untrusted", sink: node }),
      });
      const outer = lookupsBehind(program, written.object)
        .filter((lookup) => !hasNoPrototype(program, lookup))
        .map(answerFor);
      const hits = hitsOfFlow(program, { node, head: target }, "the keys of a nested write", outer);
      return hits.length > 0 && answerFor(written).origins.length > 0 ? hits : [];
    });
  },
};
