import { cached, groupBy, once } from "../../model/maps.ts";
import { anyKind, contains, type Node } from "../../syntax/node.ts";
import type { Dialect, Occurrence, Write } from "./dialect.ts";

/** A variable, or a field of a class. */
export interface Binding {
  name: string;
  scope: Node;
  writes: Write[];
  reads: Node[];
  /** Code in other files can reach it. */
  exported: boolean;
}

/**
 * Resolves names to variables. Each name is worked out on first use, for all its occurrences at
 * once.
 */
export class Bindings {
  private readonly dialect: Dialect;
  private readonly byName: () => Map<string, Node[]>;
  private readonly resolved = new Map<string, Map<Node, Binding>>();
  private readonly classes = new Map<Node, Map<string, Binding>>();

  constructor(root: Node, dialect: Dialect) {
    this.dialect = dialect;
    this.byName = once(() =>
      groupBy(
        [...root.findAll(anyKind(dialect.kinds.name)), ...(dialect.otherNames?.(root) ?? [])],
        (node) => node.text,
      ),
    );
  }

  occurrencesOf(name: string): Node[] {
    return this.byName().get(name) ?? [];
  }

  /** Undefined for a name that this file does not declare. */
  of(name: Node): Binding | undefined {
    return cached(this.resolved, name.text, () => this.resolve(name.text)).get(name);
  }

  /** The variable of this name at the file's top level. */
  topLevel(name: string): Binding | undefined {
    const all = cached(this.resolved, name, () => this.resolve(name)).values();
    return [...all].find(({ scope }) => !scope.parent);
  }

  field(classNode: Node, name: string): Binding | undefined {
    return cached(this.classes, classNode, () => this.fieldsOf(classNode)).get(name);
  }

  private resolve(name: string): Map<Node, Binding> {
    const inOrder = this.occurrencesOf(name).toSorted((a, b) => a.start - b.start);
    const occurrences = inOrder.flatMap((node): [Node, Occurrence][] => {
      const occurrence = this.dialect.occurrence(node);
      return occurrence ? [[node, occurrence]] : [];
    });
    const notLocal = new Set(occurrences.map(([, { notLocalIn }]) => notLocalIn));
    const scopes = new Set(
      occurrences.flatMap(([, { scope }]) => (scope && !notLocal.has(scope) ? [scope] : [])),
    );
    const waiting = [...scopes]
      .sort((a, b) => b.start - a.start || a.end - b.end)
      .map((scope): Binding => ({ name, scope, writes: [], reads: [], exported: false }));
    const byScope = new Map(waiting.map((binding) => [binding.scope, binding]));

    const result = new Map<Node, Binding>();
    const open: Binding[] = [];
    for (const [node, occurrence] of occurrences) {
      while (waiting.length > 0 && (waiting.at(-1) as Binding).scope.start <= node.start)
        open.push(waiting.pop() as Binding);
      while (open.length > 0 && !contains((open.at(-1) as Binding).scope, node)) open.pop();
      const binding = (occurrence.scope && byScope.get(occurrence.scope)) ?? open.at(-1);
      if (!binding) continue;
      result.set(node, binding);
      binding.exported ||= occurrence.exported ?? false;
      binding.writes.push(...(occurrence.writes ?? []));
      if (occurrence.isReadToo || !(occurrence.scope || occurrence.writes || occurrence.notLocalIn))
        binding.reads.push(node);
    }
    return result;
  }

  private fieldsOf(classNode: Node): Map<string, Binding> {
    const { dialect } = this;
    const fields = new Map<string, Binding>();
    const fieldNamed = (name: string): Binding =>
      cached(fields, name, () => ({
        name,
        scope: classNode,
        writes: [],
        reads: [],
        exported: !/^[#_]/.test(name),
      }));

    for (const { name, write, isPrivate } of dialect.members(classNode)) {
      fieldNamed(name).writes.push(write);
      if (isPrivate) fieldNamed(name).exported = false;
    }
    for (const node of classNode.findAll({
      ...anyKind(dialect.kinds.member),
      regex: "^(this|self|cls)\\s*\\??\\.\\s*[#\\w$]+$",
    })) {
      const member = dialect.lower(node);
      if (member.is !== "member") continue;
      const assignment = node.parent && dialect.assignment(node.parent);
      if (assignment?.target !== node) fieldNamed(member.key).reads.push(node);
      else {
        const from = { is: "value", node: assignment.value, path: [] } as const;
        fieldNamed(member.key).writes.push({
          at: node.parent as Node,
          from,
          into: [],
          timing: "statement",
        });
      }
    }
    return fields;
  }
}
