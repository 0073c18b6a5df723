import type { Span } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import type { Dialect } from "./dialect.ts";
import {
  type Bind,
  type Jump,
  type Loop,
  listOf,
  type Statement,
  type Switch,
  type Try,
} from "./statement.ts";

export type Action = Bind | { is: "run" | "throw"; source: Node } | { is: "return"; source?: Node };

export type Test =
  | { is: "holds"; node: Node }
  | { is: "equals"; subject: Node; values: Node[] }
  | { is: "has-more"; each: Bind };

export interface Block {
  actions: Action[];
  /** With a test, control goes to the first of `next` when it holds, and else to the second. */
  test?: Test;
  next: Block[];
  /** Where an exception leads. Unset where it leaves the function. */
  catcher?: Block | undefined;
  /** Set for the block to which a loop comes back. */
  loop?: Span;
}

/** The blocks stand in an order in which only the edges that close a loop lead backwards. */
export interface ControlFlow {
  blocks: Block[];
  /** Where the function returns. It is the last block. */
  exit: Block;
}

/** A statement that a jump may end at, or must pass through. */
interface Enclosure {
  label?: string | undefined;
  /** Only a jump that names it ends here. */
  needsLabel?: boolean;
  break?: Block;
  continue?: Block;
  /** A `finally`, with the jumps that go on after it. */
  cleanUp?: { block: Block; jumps: Jump[] };
}

const emptyBlock = (): Block => ({ actions: [], next: [] });

class Builder {
  readonly blocks: Block[] = [];
  readonly exit = emptyBlock();
  private readonly dialect: Dialect;
  private readonly enclosures: Enclosure[] = [];
  private catcher: Block | undefined;
  private current: Block;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
    this.current = this.begin(emptyBlock());
  }

  begin(block: Block): Block {
    block.catcher = this.catcher;
    this.blocks.push(block);
    this.current = block;
    return block;
  }

  goOnIn(block: Block): Block {
    this.current.next.push(block);
    return this.begin(block);
  }

  /** Goes on where the test holds, and gives the block for where it fails. */
  private fork(test: Test | undefined, failed = emptyBlock()): Block {
    const holds = emptyBlock();
    Object.assign(this.current, { test, next: [holds, failed] });
    this.begin(holds);
    return failed;
  }

  private leaveFor(target: Block | undefined, then = emptyBlock()): void {
    if (target) this.current.next.push(target);
    this.begin(then);
  }

  addAll(nodes: Node[]): void {
    for (const node of nodes) this.add(node, this.dialect.statement(node));
  }

  add(node: Node, statement: Statement, label?: string): void {
    if ("first" in statement) this.addAll(listOf(statement.first));
    if (statement.is === "run") this.current.actions.push({ is: "run", source: node });
    else if (statement.is === "bind")
      this.current.actions.push({ is: "run", source: statement.source }, statement);
    else if (statement.is === "block") this.addAll(statement.body);
    else if (statement.is === "if") this.addIf(statement);
    else if (statement.is === "labelled") this.addLabelled(statement.label, statement.body);
    else if (statement.is === "loop") this.addLoop(node, statement, label);
    else if (statement.is === "switch") this.addSwitch(statement);
    else if (statement.is === "try") this.addTry(statement);
    else this.addJump(statement);
  }

  private within(enclosure: Enclosure, build: () => void): void {
    this.enclosures.push(enclosure);
    build();
    this.enclosures.pop();
  }

  private addIf({ arms, otherwise }: Extract<Statement, { is: "if" }>): void {
    const after = emptyBlock();
    for (const { test, body } of arms) {
      const failed = this.fork({ is: "holds", node: test });
      this.addAll(body);
      this.leaveFor(after, failed);
    }
    if (otherwise === "throws") this.leaveFor(this.catcher);
    else this.addAll(otherwise);
    this.goOnIn(after);
  }

  private addLabelled(label: string, body: Node): void {
    const after = emptyBlock();
    const enclosure = { label, needsLabel: true, break: after };
    this.within(enclosure, () => this.add(body, this.dialect.statement(body), label));
    this.goOnIn(after);
  }

  private addLoop(node: Node, loop: Loop, label: string | undefined): void {
    const { each, test, testsLast } = loop;
    const [roundEnd, ended, after] = [emptyBlock(), emptyBlock(), emptyBlock()];
    if (each) this.current.actions.push({ is: "run", source: each.source });
    const start = this.goOnIn({ ...emptyBlock(), loop: node.span });
    if (test && !testsLast) this.fork({ is: "holds", node: test }, ended);
    if (each) {
      this.fork({ is: "has-more", each }, ended);
      this.current.actions.push(each);
    }
    this.within({ label, break: after, continue: roundEnd }, () => this.addAll(loop.body));
    this.goOnIn(roundEnd);
    this.addAll(listOf(loop.next));
    if (test && testsLast) this.fork({ is: "holds", node: test }, ended);
    this.leaveFor(start, ended);
    this.addAll(listOf(loop.otherwise));
    this.goOnIn(after);
  }

  private addSwitch({ subject, arms, fallsThrough }: Switch): void {
    const after = emptyBlock();
    const bodies = arms.map(emptyBlock);
    let fallback = after;
    this.current.actions.push({ is: "run", source: subject });
    for (const [at, { matches, binds = [], guard }] of arms.entries()) {
      const failed = emptyBlock();
      if (matches === "any" && fallsThrough) {
        fallback = bodies[at] as Block;
        continue;
      }
      if (matches === "unknown") this.fork(undefined, failed);
      else if (matches !== "any") this.fork({ is: "equals", subject, values: matches }, failed);
      this.current.actions.push(...binds);
      if (guard) this.fork({ is: "holds", node: guard }, failed);
      this.leaveFor(bodies[at], failed);
    }
    this.current.next.push(fallback);
    this.within(fallsThrough ? { break: after } : {}, () => {
      for (const [at, { body, leaves }] of arms.entries()) {
        this.begin(bodies[at] as Block);
        this.addAll(body);
        this.current.next.push((fallsThrough && !leaves && bodies[at + 1]) || after);
      }
    });
    this.begin(after);
  }

  private addHandled({ body, handlers, otherwise }: Try): void {
    const outer = this.catcher;
    const [caught, after] = [emptyBlock(), emptyBlock()];
    if (handlers.length > 0) this.catcher = caught;
    this.goOnIn(emptyBlock());
    this.addAll(body);
    this.catcher = outer;
    this.goOnIn(emptyBlock());
    this.addAll(listOf(otherwise));
    this.leaveFor(after, caught);
    for (const handler of handlers) {
      caught.next.push(this.begin(emptyBlock()));
      this.addAll(handler);
      this.current.next.push(after);
    }
    this.begin(after);
  }

  /** A `finally` is built twice, so that what holds only after a throw does not reach the rest. */
  private addTry(statement: Try): void {
    const { always } = statement;
    const outer = this.catcher;
    const cleanUp = { block: emptyBlock(), jumps: [] as Jump[] };
    if (always) this.catcher = cleanUp.block;
    this.within(always ? { cleanUp } : {}, () => this.addHandled(statement));
    this.catcher = outer;
    if (!always) return;
    const normal = emptyBlock();
    this.leaveFor(normal, cleanUp.block);
    this.addAll([always]);
    for (const jump of cleanUp.jumps) this.current.next.push(this.targetOf(jump));
    this.begin(normal);
    this.addAll([always]);
  }

  private targetOf(jump: Jump): Block {
    const { to, label } = jump;
    for (const enclosure of this.enclosures.toReversed()) {
      const { cleanUp } = enclosure;
      if (cleanUp) {
        cleanUp.jumps.push(jump);
        return cleanUp.block;
      }
      const isMeant = label ? enclosure.label === label : !enclosure.needsLabel;
      const target = isMeant && (to === "break" || to === "continue") && enclosure[to];
      if (target) return target;
    }
    return this.exit;
  }

  private addJump(jump: Jump): void {
    const { to, value: source } = jump;
    if (to === "return") this.current.actions.push({ is: "return", source });
    else if (source) this.current.actions.push({ is: "throw", source });
    this.leaveFor(to === "throw" ? this.catcher : this.targetOf(jump));
  }
}

/** The control-flow graph of a function, or of a file's top level. */
export function controlFlowOf(dialect: Dialect, owner: Node): ControlFlow {
  const builder = new Builder(dialect);
  const isFunction = dialect.kinds.function.has(owner.kind);
  const [result] = isFunction ? dialect.implicitResults(owner) : [];
  if (!result) builder.addAll(isFunction ? listOf(owner.field("body")) : owner.children);
  builder.add(owner, { is: "jump", to: "return", value: result });
  return { exit: builder.begin(builder.exit), blocks: builder.blocks };
}
