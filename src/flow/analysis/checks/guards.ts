import { cached } from "../../../model/maps.ts";
import { EACH, type Path, RECEIVER, resultAt } from "../../ir/dialect.ts";
import { calleeAt } from "../calls/callee.ts";
import { meaningsOf } from "../calls/constants.ts";
import type { Analysis, Target } from "../contract.ts";
import { constantOf, truthOf } from "../summary/fold.ts";
import { summaryAt, summaryOf } from "../summary/summary.ts";
import {
  bare,
  type CallValue,
  type Condition,
  positional,
  programOf,
  type Region,
  type Value,
} from "../summary/value.ts";
import { isClosedSchema, validationBy } from "../trace/schemas.ts";
import { about, type Fact, ingredientsOf } from "./about.ts";
import { isCertainError } from "./errors.ts";
import { regionsAbout } from "./mentions.ts";
import { ALL, ORIGIN, Proof } from "./proofs.ts";
import { isNamedAsCheck, type Outcome, Tests } from "./tests.ts";

const DEEPEST = 24;

/**
 * A check that refuses these knows what it is about, though a trace cannot see that it is whole.
 */
const REFUSES_INNER_HOSTS =
  /169\.254|192\.168|["'/^]127\\?\.|is_?(?:private|global|loopback)|\bunicast\b/i;

const pick = (facts: Fact[], id: string): number =>
  facts.reduce((all, fact) => (fact.id === id ? all | fact.proofs : all), 0);

/** What follows an object's id in the id of one of its parts. */
function keysFrom(object: Value, id: string): string | undefined {
  const rest = id.startsWith(object.id) ? id.slice(object.id.length) : undefined;
  return rest && /^[.@]/.test(rest) ? rest.replace(/@\d+/g, "") : undefined;
}

/** Works out what the conditions on every way to a place prove about a value. */
export class Guards {
  private readonly analysis: Analysis;

  private readonly known = new Map<string, Map<Region, number>>();

  private depth = 0;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  proofsAt(start: Region, id: string): number {
    const telling = regionsAbout(start, id);
    const first = telling.reduce(
      (lowest, set) => Math.min(lowest, set.values().next().value?.id ?? 0),
      Infinity,
    );
    if (start.id < first) return 0;
    const known = cached(this.known, id, () => new Map<Region, number>());
    const waiting = [start];
    for (let region = waiting.at(-1); region; region = waiting.at(-1)) {
      const { before, condition } = region;
      const open = known.has(region)
        ? []
        : before.filter((one) => one.id >= first && !known.has(one));
      waiting.push(...open);
      if (open.length > 0) continue;
      waiting.pop();
      if (known.has(region)) continue;
      const earlier = before.reduce(
        (all, one) => all & (known.get(one) ?? 0),
        before.length > 0 ? ALL : 0,
      );
      known.set(region, earlier);
      if (condition && earlier !== ALL && telling.some((set) => set.has(region as Region)))
        known.set(region, earlier | this.ofCondition(condition, id));
    }
    return known.get(start) as number;
  }

  proofsOfItems({ program, fn }: Target, path: Path): number {
    const { result, variables } = summaryOf(program, fn);
    this.analysis.visited.addCode(program, fn);
    const keys = path.filter((key) => !key.endsWith(")"));
    const ids = [0, keys.length].map((length) =>
      [variables.idOfParameter(0), ...keys.slice(0, length)].join("."),
    );
    return ids.reduce((all, id) => all | this.shown(result, true, id), 0);
  }

  private ofCondition(condition: Condition, id: string): number {
    if (condition.is !== "exhausted")
      return this.shown(
        condition.value,
        condition.is === "test" ? condition.holds : "completed",
        id,
      );
    const { value, item, start } = condition;
    const ends = start.loop?.ends ?? [];
    return this.isOfItems(value, id) && ends.length > 0
      ? ends.reduce((all, end) => all & this.proofsAt(end, item.id), ALL)
      : 0;
  }

  /** Whether an id stands for each item of a collection, or of the object whose keys that lists. */
  private isOfItems(collection: Value, id: string): boolean {
    const own = bare(collection);
    const listed =
      own.is === "call" && /(?:^|\.)keys$/.test(own.call.callee.text) ? ingredientsOf(own) : [];
    return [collection, ...listed].some((one) => keysFrom(one, id) === `.${EACH}`);
  }

  /** What it shows about the value with this id that another one came out true, or false. */
  private shown(named: Value, outcome: Outcome, id: string): number {
    if (this.depth > DEEPEST) return 0;
    this.depth++;
    try {
      // An empty value does no harm.
      const own = outcome === false ? pick(about(named, ALL), id) : 0;
      return truthOf(named) === !outcome ? ALL : own | this.shownByForm(bare(named), outcome, id);
    } finally {
      this.depth--;
    }
  }

  private shownByForm(value: Value, outcome: Outcome, id: string): number {
    if (value.is === "call") return this.ofCall(value, outcome, id);
    if (outcome === "completed") return 0;
    if (value.is === "join")
      return value.options.reduce((all, { value: one, via, isBack }) => {
        if (all === 0 || isBack)
          return isBack && truthOf(one) !== !outcome && one !== value ? 0 : all;
        return all & this.shownOnWay(one, via, outcome, id);
      }, ALL);
    if (value.is === "member") return this.ofMember(value, outcome, id);
    if (value.is === "results") return this.shown(value.values[0] as Value, outcome, id);
    if (value.is !== "operation")
      return /^(?:text|list|record|function)$/.test(value.is) &&
        !outcome &&
        value.is !== "list" &&
        this.isNeverEmpty(value)
        ? ALL
        : 0;
    const {
      operator,
      operands: [left, right],
    } = value;
    if (left && operator === "not") return this.shown(left, !outcome, id);
    if (!left || !right || value.operands.length > 2) return 0;
    if (operator === "and" || operator === "or") {
      const isBoth = (operator === "and") === outcome;
      const [first, second] = [this.shown(left, outcome, id), this.shown(right, outcome, id)];
      return isBoth ? first | second : first & (second | this.shown(left, !outcome, id));
    }
    const other = constantOf(right);
    if (/^[=!]=$/.test(operator) && (other === null || typeof other === "boolean")) {
      const isEqual = (operator === "==") === outcome;
      // What is not null may still be false, but a match or a look-up is not.
      return isEqual || other === null || bare(left).is === "call"
        ? this.shown(left, isEqual === (other === true), id)
        : 0;
    }
    return pick(this.testsOf(id).ofComparison(operator, left, right, outcome), id);
  }

  /** A way on which the value is known to be an error tells nothing about its being none. */
  private shownOnWay(value: Value, via: Region, outcome: boolean, id: string): number {
    if (!outcome && isCertainError(value, via)) return ALL;
    return this.shown(value, outcome, id) | this.proofsAt(via, id);
  }

  private isNeverEmpty(value: Value): boolean {
    if (value.is === "text")
      return value.parts.some((part) => part && (typeof part === "string" || constantOf(part)));
    return value.is === "function" || (value.is === "record" && value.fields.length > 0);
  }

  private testsOf(id: string): Tests {
    return new Tests(this.analysis, id);
  }

  private ofMember(member: Extract<Value, { is: "member" }>, holds: boolean, id: string): number {
    const { object, index, key } = member;
    const call = bare(object);
    if (index) return holds ? pick(this.testsOf(id).membership(index, object), id) : 0;
    if (/^is_(?:private|global)$/.test(key) && holds === (key === "is_global"))
      return pick(about(object, ORIGIN), id);
    // The second result of a look-up tells whether it found its key.
    if (resultAt(key) && call.is === "member") return this.ofMember(call, holds, id);
    if (call.is !== "call") return 0;
    const callee = this.analysis.calleeOf(call, undefined);
    // That of a library's call is mostly its error.
    if (resultAt(key) && callee.isOpen) return holds ? 0 : this.ofCall(call, "completed", id);
    if (key === "success" && holds)
      return (
        this.ofValidation(call, callee.names, id) ||
        this.ofFunctions(call, callee.functions, holds, id, key)
      );
    return this.ofFunctions(call, callee.functions, holds, id, key);
  }

  private ofValidation(call: CallValue, names: string[], id: string): number {
    const validation = validationBy(call, { names });
    if (!validation?.isLibrary) return 0;
    const keys = validation.input.id === id ? "" : keysFrom(validation.input, id);
    return keys !== undefined &&
      isClosedSchema(this.analysis, validation.schema, keys.split(".").slice(1))
      ? ALL
      : 0;
  }

  private ofCall(call: CallValue, outcome: Outcome, id: string): number {
    const { functions, names, isOpen } = this.analysis.calleeOf(call, undefined);
    const { sanitizers } = programOf(call);
    const isListed = sanitizers.includes(call.call.callee.text);
    if (functions.length > 0 && !isListed)
      return isOpen ? 0 : this.ofFunctions(call, functions, outcome, id);
    const meanings = meaningsOf(call);
    const [first] = positional(call);
    if (first && meanings.includes("asserts")) return this.shown(first, true, id);
    if (first && (meanings.includes("some") || meanings.includes("every")))
      return outcome === "completed"
        ? 0
        : this.ofEach(call, first, meanings.includes("every"), outcome, id);
    if (call.method?.name === "get" && outcome === true && positional(call).length === 1)
      return pick(this.testsOf(id).membership(first, call.method.receiver), id);
    const parsed =
      outcome === "completed" && !call.method?.name.startsWith("safe")
        ? this.ofValidation(call, names, id)
        : 0;
    return parsed || pick(this.testsOf(id).ofCall(call, names, outcome), id);
  }

  /** For a test of some or all items: what it shows of other values, and of the items. */
  private ofEach(
    call: CallValue,
    given: Value,
    isEvery: boolean,
    holds: boolean,
    id: string,
  ): number {
    const generator = bare(given);
    const test = generator.is === "list" ? generator.items[0]?.value : undefined;
    const isOfAll = isEvery === holds;
    if (test && !isOfAll) return this.shown(test, holds, id);
    if (test) {
      const parts = new Set([bare(test)]);
      for (const part of parts)
        if (parts.size < 20) for (const one of ingredientsOf(part)) parts.add(bare(one));
      const item = [...parts].find(
        (part) => part.is === "member" && part.key === EACH && this.isOfItems(part.object, id),
      );
      return item ? this.shown(test, holds, item.id) : 0;
    }
    const [predicate, another] = calleeAt(this.analysis, given, undefined).functions;
    if (!predicate || another || !call.method) return 0;
    const { result, variables } = summaryOf(predicate.program, predicate.fn);
    this.analysis.visited.addCode(predicate.program, predicate.fn);
    if (isOfAll)
      return this.isOfItems(call.method.receiver, id)
        ? this.shown(result, holds, variables.idOfParameter(0))
        : 0;
    const facts = variables.outerValues().flatMap((outer) => {
      const own =
        programOf(call) === predicate.program
          ? summaryAt(call.at).variables.valueAt(outer.binding, call.at)
          : undefined;
      return own
        ? this.factsVia(own, outer.id, id, (inner) => this.shown(result, holds, inner))
        : [];
    });
    return pick(facts, id);
  }

  /** What another function shows of its own name for a value, as facts about this function's. */
  private factsVia(value: Value, innerId: string, id: string, ask: (id: string) => number): Fact[] {
    const keys = keysFrom(value, id);
    if (keys) return [{ id, proofs: ask(innerId + keys) }];
    const isRelated = [ORIGIN | Proof.path, ALL].some((proofs) => pick(about(value, proofs), id));
    return isRelated ? about(value, ask(innerId)) : [];
  }

  /** A function of the project proves what holds on each of its ways to this outcome. */
  private ofFunctions(
    call: CallValue,
    targets: Target[],
    outcome: Outcome,
    id: string,
    key?: string,
  ): number {
    return targets.reduce(
      (all, { program, fn }) => {
        const { result, exit, variables, self } = summaryOf(program, fn);
        if (!exit) return all;
        const name = program.dialect.functionName(fn)?.text ?? "";
        const refusesHosts =
          outcome !== false &&
          (isNamedAsCheck(name) || /url|host/i.test(name)) &&
          REFUSES_INNER_HOSTS.test(program.text);
        const byName =
          refusesHosts && /^(?:is|has)/i.test(name) === (outcome !== "completed") ? ORIGIN : 0;
        const ask = (inner: string): number => {
          // Also one that proves nothing yet, since it may be mended and later weakened again.
          this.analysis.visited.addCode(program, fn);
          return (
            byName |
            (outcome === "completed"
              ? this.proofsAt(exit.region, inner)
              : this.ofResult(result, outcome, inner, key))
          );
        };
        const facts = call.args.flatMap(({ value, name: keyword, spread }, position) => {
          const index = keyword
            ? program.parametersOf(fn).find(({ parameter }) => parameter.name === keyword)
                ?.parameter.index
            : position;
          return index === undefined || spread
            ? []
            : this.factsVia(value, variables.idOfParameter(index), id, ask);
        });
        const ownId = program.dialect.typing?.receiverType
          ? variables.idOfParameter(RECEIVER)
          : self.id;
        if (call.method && program.dialect.typing)
          facts.push(...this.factsVia(call.method.receiver, ownId, id, ask));
        return all & pick(facts, id);
      },
      targets.length > 0 ? ALL : 0,
    );
  }

  /** With a key, the outcome is that of one field of the result, as in `{ ok: true }`. */
  private ofResult(result: Value, holds: boolean, id: string, key: string | undefined): number {
    if (key === undefined || result.is !== "join") return this.shown(result, holds, id);
    return result.options.reduce((all, { value, via }) => {
      const own = bare(value);
      const result = own.is === "results" && own.values[resultAt(key) ?? 0];
      if (result) return all & this.shownOnWay(result, via, holds, id);
      const fields = own.is === "record" ? own.fields : undefined;
      const field =
        own.is === "list" ? own.items[Number(key)] : fields?.findLast((one) => one.key === key);
      const missing = fields && holds ? ALL : 0;
      return (
        all & (this.proofsAt(via, id) | (field ? this.shown(field.value, holds, id) : missing))
      );
    }, ALL);
  }
}
