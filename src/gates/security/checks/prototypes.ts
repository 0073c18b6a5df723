import { type Answer, argumentsOf, HOLE, type Origins, type Program } from "../../../flow/index.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { hitsOfFlow } from "../flow-hits.ts";
import type { Detector, Hit } from "../rule.ts";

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
  const call = expr.is === "call" ? expr : undefined;
  const step =
    call && program.method(call)?.name === "reduce" && program.functionAt(argumentsOf(call)[0]);
  if (step)
    return program
      .resultsOf(step)
      .map((result) => lookupAt(program, result))
      .find(Boolean);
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

const COMPARISON = /([\w$.]+)\s*[=!]==?\s*["']__proto__["']/g;

/** Code that names the key has thought of it, unless all that it does is to test another value. */
function refusesKey(program: Program, { index }: Lookup): boolean {
  if (!program.mentions(/__proto__/)) return false;
  const tested = [...program.text.matchAll(COMPARISON)].map(([, name]) => name);
  const isOnlyCompared = !program.text.replace(COMPARISON, "").includes("__proto__");
  const code = program.codeOf(program.ownerOf(index));
  const isElsewhere = !code.includes("__proto__");
  return (
    !isOnlyCompared ||
    isElsewhere ||
    tested.includes(index.text) ||
    /\bfor\b|=>.*__proto__/.test(code)
  );
}

function mayGivePrototype(program: Program, lookup: Lookup): boolean {
  const { object, index } = lookup;
  const code = program.codeOf(program.ownerOf(index)).replace(/\s/g, "");
  const [owner, key] = [object.text, index.text];
  const ownTests = [
    `hasOwn(${owner},${key})`,
    `call(${owner},${key})`,
    `${owner}.hasOwnProperty(${key})`,
  ];
  return (
    program.knownText(index).replaceAll(HOLE, "") === "" &&
    !/^Object\.create\(\s*null\b/.test(program.codeOf(program.resolve(object))) &&
    !ownTests.some((test) => code.includes(test)) &&
    !refusesKey(program, lookup)
  );
}

/** What is written to, and the value by which the sender chooses the keys that are written. */
function writeAt(program: Program, node: Node): { object: Node; keys: Node[] } | undefined {
  const [object, ...sources] = argumentsOf(program.call(node));
  if (object) return { object, keys: sources.filter((one) => program.expr(one).is !== "record") };
  const target = program.dialect.assignment(node)?.target;
  const written = target && lookupAt(program, target);
  return written && { object: written.object, keys: [written.index] };
}

function hitsAt(program: Program, node: Node, ask: Origins): Hit[] {
  const write = writeAt(program, node);
  if (!write) return [];
  const answerFor = (value: Node): Answer & { value: Node } => ({
    value,
    ...ask.of(value, "prototype", { mildest: "untrusted", sink: node }),
  });
  const outer = lookupsBehind(program, write.object)
    .filter((lookup) => mayGivePrototype(program, lookup))
    .map(({ index }) => answerFor(index));
  const hits = hitsOfFlow(
    program,
    { node, head: write.object },
    "the keys of a nested write",
    outer,
  );
  return hits.length > 0 && write.keys.some((key) => answerFor(key).origins.length > 0) ? hits : [];
}

/** A write under a key that the sender chose, to an object that the sender's key looked up. */
export const pollutedPrototypes: Detector = {
  rule: "prototype-pollution",
  crossesFiles: true,
  find(program, _, { ask }) {
    const { family, kinds } = program.dialect;
    if (family !== "js" || program.isMinified()) return [];
    const assignments = { ...anyKind(kinds.assignment), regex: "\\]\\s*=" };
    const merges = { ...anyKind(kinds.call), regex: "^Object\\.assign\\(" };
    return program.root
      .findAll({ any: [assignments, merges] })
      .flatMap((node) => hitsAt(program, node, ask));
  },
};
