import { wordsOf } from "../secrets/names.ts";
import { anyKind, type Node } from "../syntax/node.ts";
import { isListedSanitizer, regexSource } from "./cleaners.ts";
import type { Call } from "./dialect.ts";
import type { Danger } from "./knowledge.ts";
import { lastKey } from "./name-table.ts";
import type { Program } from "./program.ts";
import type { Kind } from "./step.ts";
import { fixesOrigin } from "./url-shape.ts";

/**
 * What a condition shows about a value. `listed`: it equals something that the program chose,
 * though not a constant. `slash` and `no-double-slash` together make a path on the present origin.
 */
export type Proof = Danger | "all" | "listed" | "slash" | "no-double-slash";

export interface Fact {
  subject: Node;
  proof: Proof;
}

const HOST_PART = /^(?:hostname|host|origin|netloc)$/;
const RESOLVES_PATH =
  /\b(?:resolve|realpath|realpathSync|normalize|normpath|abspath|relative|relpath)\b/;
const CHECKER_NAME =
  /^(?:is|has|check|validate|assert|ensure|verify|require)\b.*\b(?:safe|allowed|valid|trusted|permitted|whitelisted|allowlisted|inside|within|local|internal|relative|same origin|public)\b|^validate\b/;
const DEEPEST = 12;

/** Anchored at both ends, and with nothing in it that matches arbitrary characters. */
function isStrictPattern(
  source: string,
  anchoredAtStart: boolean,
  anchoredAtEnd: boolean,
): boolean {
  const bare = source.replace(/\\[^SWD]/g, "e").replace(/\[(?!\^)[^\]]*\]/g, "c");
  const isAnchored =
    (anchoredAtStart || /^(?:\^|\\A)/.test(source)) &&
    (anchoredAtEnd || /(?:\$|\\[Zz])$/.test(source));
  return isAnchored && !/\.|\[\^|\\[SWD]/.test(bare);
}

/** Reads conditions: what does it show about a value that this test came out true, or false? */
export class Facts {
  private readonly program: Program;
  private readonly kindOf: (node: Node) => Kind | undefined;
  private readonly inFunctions = new Map<Node, Fact[]>();

  constructor(program: Program, kindOf: (node: Node) => Kind | undefined) {
    this.program = program;
    this.kindOf = kindOf;
  }

  of(test: Node, holds: boolean, depth = 0): Fact[] {
    const { program } = this;
    if (depth > DEEPEST) return [];
    const expr = program.expr(test);
    if (expr.is === "call") return this.ofCall(expr, holds);
    if (expr.is === "operation")
      return this.ofOperation(expr.operator, expr.operands, holds, depth + 1);
    const stored = program.resolve(test);
    const ofStored =
      stored === program.dialect.unwrap(test) ? [] : this.of(stored, holds, depth + 1);
    // An empty value does no harm.
    if (!holds) return [...this.about(test, "all"), ...ofStored];
    return expr.is === "member" && expr.index ? this.membership(expr.index, expr.object) : ofStored;
  }

  private ofOperation(
    operator: string,
    [left, right]: Node[],
    holds: boolean,
    depth: number,
  ): Fact[] {
    const { program } = this;
    if (left && operator === "not") return this.of(left, !holds, depth);
    if (!left || !right) return [];
    if (operator === "and" || operator === "or") {
      const [a, b] = [this.of(left, holds, depth), this.of(right, holds, depth)];
      if ((operator === "and") === holds) return [...a, ...b];
      const backedBy = (others: Fact[]) => (fact: Fact) =>
        others.some(
          ({ subject, proof }) =>
            subject.text === fact.subject.text &&
            (proof === fact.proof || proof === "all" || proof === "listed"),
        );
      return [...a.filter(backedBy(b)), ...b.filter(backedBy(a))];
    }
    if (operator === "in" || operator === "not in") {
      if ((operator === "in") !== holds) return this.ofAbsence(right, left);
      const collection = program.expr(right);
      return collection.is === "member" && collection.key === "parents"
        ? this.about(collection.object, "path")
        : this.membership(left, right);
    }
    const call = program.call(left);
    const method = call && program.method(call);
    if (call?.args[0] && method?.name === "indexOf") {
      const isFound = /^(?:!=|>|>=)$/.test(operator) === holds;
      if (program.literal(right) === 0 && /^[=!]=$/.test(operator))
        return isFound ? [] : this.ofPrefix(method.receiver, call.args[0].value);
      return isFound
        ? this.membership(call.args[0].value, method.receiver)
        : this.ofAbsence(method.receiver, call.args[0].value);
    }
    if (operator !== "==" && operator !== "!=") return [];
    const isEqual = (operator === "==") === holds;
    const other = program.literal(right);
    if (other === null || typeof other === "boolean")
      return this.of(left, isEqual === (other === true), depth);
    const inner = program.expr(left);
    if (inner.is === "operation" && inner.operator === "typeof")
      return isEqual && other === "number" ? this.about(inner.operands[0], "all") : [];
    if (!isEqual) return [];
    if (call && /commonpath$|basename$/.test(call.callee.text))
      return call.args.flatMap(({ value }) => this.about(value, "path"));
    return [...this.membership(left, right), ...this.membership(right, left)];
  }

  private membership(subject: Node, collection: Node): Fact[] {
    const kind = this.kindOf(collection);
    return kind === undefined || kind === "dynamic"
      ? this.about(subject, kind ? "listed" : "all")
      : [];
  }

  /** The subject does not contain, or begin with, a piece of text. */
  private ofAbsence(subject: Node, piece: Node): Fact[] {
    const text = this.program.literal(piece);
    if (text === "//") return this.about(subject, "no-double-slash");
    // Python's join drops its base before an absolute path, so there a check for dots alone is not
    // enough.
    return text === "/" || (text === ".." && this.program.dialect.family === "js")
      ? this.about(subject, "path")
      : [];
  }

  private ofPrefix(subject: Node, prefix: Node): Fact[] {
    const { program } = this;
    const text = program.knownText(prefix);

    const isResolved =
      this.wraps(subject, RESOLVES_PATH) ||
      (program.dialect.family === "js" && /\bjoin\(/.test(program.resolve(subject).text));
    const proofs: Proof[] = [];
    if (isResolved && this.kindOf(prefix) !== "untrusted") proofs.push("path");
    if (text === "/") proofs.push("slash");
    if (fixesOrigin(text)) proofs.push("host", "redirect");
    return proofs.flatMap((proof) => this.about(subject, proof));
  }

  private wraps(node: Node, pattern: RegExp): boolean {
    return [node, ...this.ingredients(node)].some((part) =>
      pattern.test(this.program.resolve(part).text),
    );
  }

  private ofCall(call: Call, holds: boolean): Fact[] {
    const { program } = this;
    const [first, second] = call.args.map((arg) => arg.value);
    const name = program.nameOf(call.callee);
    const method = program.method(call);
    const key = lastKey(name).replace("#", "");
    const local = program.functionAt(call.callee);
    if (local)
      return holds || !CHECKER_NAME.test(wordsOf(key)) ? this.ofLocalCheck(local, call) : [];
    if (/^(?:Number\.)?isNaN$/.test(name)) return holds ? [] : this.about(first, "all");
    if (method && first && /^starts[wW]ith$/.test(key)) {
      if (holds) return this.ofPrefix(method.receiver, first);
      const text = program.knownText(first);
      if (text.startsWith(".."))
        return RESOLVES_PATH.test(program.resolve(method.receiver).text)
          ? this.about(method.receiver, "path")
          : [];
      return text === "//" || first.text.includes('"//"')
        ? this.about(method.receiver, "no-double-slash")
        : [];
    }
    if (!holds)
      return method && first && key === "includes" ? this.ofAbsence(method.receiver, first) : [];

    if (
      first &&
      second &&
      /^Object\.(?:hasOwn|prototype\.hasOwnProperty\.call)$|^hasattr$/.test(name)
    )
      return this.membership(second, first);
    if (method && first && /^(?:includes|has|hasOwnProperty)$/.test(key))
      return this.membership(first, method.receiver);
    if (method && /^(?:is(?:digit|alnum|alpha|numeric|decimal|identifier))$/.test(key))
      return this.about(method.receiver, "all");
    if (method && /^(?:is_)?relative_to$/.test(key))
      return this.wraps(method.receiver, RESOLVES_PATH) ? this.about(method.receiver, "path") : [];
    if (method && /^ends[wW]ith$/.test(key) && first && program.knownText(first).startsWith("."))
      return this.ofHostOnly(method.receiver);
    if (name === "isinstance")
      return /^(?:int|float|bool|[\s(),|])+$/.test(second?.text ?? "")
        ? this.about(first, "all")
        : [];
    if (/^(?:test|exec|match|fullmatch|search)$/.test(key)) return this.ofPattern(call, name, key);
    const callback = /^(?:some|every|any|all)$/.test(key)
      ? (program.functionAt(first) ?? first)
      : undefined;
    if (callback) return this.ofEach(callback, method?.receiver);

    const known = program.knowledge.checks.all(name);
    const isNamedCheck = CHECKER_NAME.test(wordsOf(key)) || isListedSanitizer(program, call);
    const proofs: Proof[] = known.length > 0 ? known : isNamedCheck ? ["listed"] : [];
    return proofs.flatMap((proof) => call.args.flatMap(({ value }) => this.about(value, proof)));
  }

  /**
   * For `list.some(test)`, `list.every(test)` and Python's `any(...)`: what the test shows, of its
   * item and so of the list.
   */
  private ofEach(callback: Node, list: Node | undefined): Fact[] {
    const { program } = this;
    const expr = program.expr(callback);
    const tests =
      expr.is === "function"
        ? program.resultsOf(callback)
        : expr.is === "list"
          ? expr.items.map((item) => item.value)
          : [];
    const facts = tests.flatMap((test) => this.of(test, true, DEEPEST - 3));
    const isOfItem = ({ subject }: Fact): boolean => program.bindingOf(subject)?.scope === callback;
    const isEvery =
      list !== undefined && /\bevery\b/.test(list.parent?.text.slice(list.text.length) ?? "");
    return [
      ...facts,
      ...facts
        .filter((fact) => isEvery && isOfItem(fact))
        .flatMap(({ proof }) => this.about(list, proof)),
    ];
  }

  private ofHostOnly(subject: Node): Fact[] {
    return this.about(subject, "all").filter(
      ({ proof }) => proof === "host" || proof === "redirect",
    );
  }

  private ofPattern(call: Call, name: string, key: string): Fact[] {
    const { program } = this;
    const [first, second] = call.args.map((arg) => arg.value);
    const receiver = program.method(call)?.receiver;
    const isModuleCall = /^re\.\w+$/.test(name);
    const onReceiver = isModuleCall ? undefined : regexSource(program, receiver)?.source;
    const source =
      onReceiver ??
      regexSource(program, first)?.source ??
      (isModuleCall ? program.literal(first) : undefined);
    const subject = onReceiver !== undefined ? first : isModuleCall ? second : receiver;
    if (typeof source !== "string")
      return receiver && /(?:^|\.)[A-Z_]+$/.test(receiver.text) ? this.about(first, "listed") : [];
    const fromStart = program.dialect.family !== "js" && key !== "search";
    if (isStrictPattern(source, fromStart, key === "fullmatch")) {
      const allowsDots = /\/(?![^[]*$)/.test(source) && source.includes(".");
      return allowsDots
        ? (["html", "shell", "sql", "code"] as const).flatMap((proof) => this.about(subject, proof))
        : this.about(subject, "all");
    }
    const fixesStart =
      /^\^(?:https?\??:\\?\/\\?\/(?:[\w|()?:-]|\\\.)+\\?\/|\\?\/(?:\(\?!|\[\^))/.test(source);
    return fixesStart ? [...this.about(subject, "host"), ...this.about(subject, "redirect")] : [];
  }

  /**
   * A function of this file vouches for an argument when any test in it proves something about that
   * parameter.
   */
  private ofLocalCheck(fn: Node, call: Call): Fact[] {
    const { program } = this;
    if (!this.inFunctions.has(fn)) {
      this.inFunctions.set(fn, []);
      const branches = fn
        .findAll(anyKind(program.dialect.kinds.branch))
        .flatMap((node) => program.dialect.branch(node)?.test ?? []);
      const isTelling = ({ subject, proof }: Fact): boolean =>
        proof !== "all" || !this.isOnlyEmpty(subject);
      const facts = [
        ...branches.flatMap((test) => [...this.of(test, true), ...this.of(test, false)]),
        ...program.resultsOf(fn).flatMap((result) => this.of(result, true)),
      ];
      this.inFunctions.set(fn, facts.filter(isTelling));
    }
    return (this.inFunctions.get(fn) as Fact[]).flatMap(({ subject, proof }) => {
      const from = program.bindingOf(subject)?.writes[0]?.from;
      const isOwn = from?.is === "parameter" && from.fn === fn;
      return isOwn ? this.about(program.argument(call, from.index, from.name ?? ""), proof) : [];
    });
  }

  /**
   * True for a value that a test names bare or beside null or "", which shows nothing about one
   * that is not empty.
   */
  private isOnlyEmpty(subject: Node): boolean {
    const { program } = this;
    const { user } = program.userOf(subject);
    const expr = user && program.expr(user);
    if (expr?.is !== "operation") return !(expr?.is === "member" || program.call(user?.parent));
    return (
      /^(?:not|and|or)$/.test(expr.operator) ||
      expr.operands.some(
        (operand) => program.literal(operand) === null || program.literal(operand) === "",
      )
    );
  }

  /** The values from which an expression is directly made. */
  private ingredients(node: Node): Node[] {
    const expr = this.program.expr(this.program.resolve(node));
    if (expr.is === "member") return [expr.object];
    if (expr.is === "list") return expr.items.map((item) => item.value);
    if (expr.is === "text") return expr.parts.filter((part) => typeof part !== "string");
    if (expr.is === "operation" && expr.operator === "or") return expr.operands;
    if (expr.is !== "call") return [];
    const receiver = this.program.method(expr)?.receiver;
    return [...(receiver ? [receiver] : []), ...expr.args.map((arg) => arg.value)];
  }

  /** The fact about a value, and what follows from it for the values that it was made from. */
  private about(subject: Node | undefined, proof: Proof, depth = 0): Fact[] {
    if (!subject || depth > 4) return [];
    const { program } = this;
    const bare = program.dialect.unwrap(subject);
    const own: Fact = {
      subject: bare.kind === "named_expression" ? (bare.children[0] as Node) : bare,
      proof,
    };
    const expr = program.expr(program.resolve(subject));
    const inherit = (proofs: Proof[]): Fact[] => [
      own,
      ...proofs.flatMap((next) =>
        this.ingredients(subject).flatMap((part) => this.about(part, next, depth + 1)),
      ),
    ];
    if (proof === "path" || proof === "host" || proof === "redirect")
      return expr.is === "member" && !HOST_PART.test(expr.key) ? [own] : inherit([proof]);
    if (proof !== "all" && proof !== "listed") return [own];
    const from = program.definitions(subject)[0]?.from;
    if (from?.is === "value" && HOST_PART.test(from.path.at(-1) ?? "")) {
      return [
        own,
        ...this.about(from.node, "host", depth + 1),
        ...this.about(from.node, "redirect", depth + 1),
      ];
    }
    if (expr.is === "member" && HOST_PART.test(expr.key)) return inherit(["host", "redirect"]);
    const keepsText =
      expr.is === "call" &&
      /(?:^|\.)(?:to(?:Lower|Upper)Case|lower|upper|trim|strip|String|str|Number)$/.test(
        expr.callee.text,
      );
    return keepsText ? inherit([proof]) : [own];
  }
}
