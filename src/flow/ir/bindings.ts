import { cached, once } from "../../model/maps.ts";
import { anyKind, contains, type Node } from "../../syntax/node.ts";
import type { Dialect, Occurrence, Write } from "./dialect.ts";
import { Words } from "./words.ts";

/** A variable, or a field of a class. */
export interface Binding {
  name: string;
  scope: Node;
  writes: Write[];
  reads: Node[];
  /** Code in other files can reach it. */
  exported: boolean;
}

type Resolved = Map<Node, Binding>;

/**
 * Resolves names to variables. A name is worked out on first use, for all its occurrences in one
 * outermost function, and for the whole file only if that function does not declare it.
 */
export class Bindings {
  readonly words: Words;
  private readonly root: Node;
  private readonly dialect: Dialect;
  private readonly resolved = new Map<Node, Map<string, Resolved>>();
  private readonly units = new Map<Node, Node>();
  private readonly classes = new Map<Node, Map<string, Binding>>();

  /** The fields whose uses by a bare name are yet to be found. */
  private readonly pending: Set<Binding> | undefined;

  /** `hasBareFields`: a method can name a field with no `this` before it. */
  constructor(root: Node, dialect: Dialect, hasBareFields: boolean) {
    this.pending = hasBareFields ? new Set() : undefined;
    this.root = root;
    this.dialect = dialect;
    this.words = new Words(root);
  }

  /** They spare a search of the whole file for each name that it only imports. */
  private readonly outerNames = once(() => {
    const names = this.dialect.outerNames?.(this.root);
    return names && new Set(names);
  });

  occurrencesOf(name: string, within?: Node): Node[] {
    const { kinds, declaresOtherwise } = this.dialect;
    return this.words
      .nodesOf(name, within)
      .filter((node) => kinds.name.has(node.kind) || declaresOtherwise?.(node));
  }

  private unitOf(node: Node): Node {
    const fn = node.closest(this.dialect.kinds.function);
    if (!fn) return this.root;
    return cached(this.units, fn, () => {
      const outer = this.unitOf(fn);
      return outer === this.root ? fn : outer;
    });
  }

  private inUnit(unit: Node, name: string): Resolved {
    const known = cached(this.resolved, unit, () => new Map<string, Resolved>());
    return cached(known, name, () => this.resolve(name, unit));
  }

  /** Undefined for a name that this file does not declare. */
  of(name: Node): Binding | undefined {
    const unit = this.unitOf(name);
    const local = unit === this.root ? undefined : this.inUnit(unit, name.text).get(name);
    if (local || (unit !== this.root && this.outerNames()?.has(name.text) === false)) return local;
    return this.inUnit(this.root, name.text).get(name);
  }

  /** The variable of this name at the file's top level. */
  topLevel(name: string): Binding | undefined {
    return [...this.inUnit(this.root, name).values()].find(({ scope }) => scope === this.root);
  }

  field(classNode: Node, name: string): Binding | undefined {
    const field = cached(this.classes, classNode, () => this.fieldsOf(classNode)).get(name);
    if (field && this.pending?.delete(field))
      for (const node of this.occurrencesOf(name, classNode))
        if (this.dialect.occurrence(node) && !this.of(node)) this.noteUse(field, node);
    return field;
  }

  private noteUse(field: Binding, node: Node): void {
    const at = node.parent;
    const assignment = at && this.dialect.assignment(at);
    if (!at || assignment?.target !== node) field.reads.push(node);
    else {
      const from = { is: "value", node: assignment.value, path: [] } as const;
      field.writes.push({ at, from, into: [], timing: "statement" });
    }
  }

  private resolve(name: string, unit: Node): Resolved {
    const inOrder = this.occurrencesOf(name, unit);
    const occurrences = inOrder.flatMap((node): [Node, Occurrence][] => {
      const occurrence = this.dialect.occurrence(node);
      return occurrence ? [[node, occurrence]] : [];
    });
    const isWithin = (scope: Node): boolean =>
      unit === this.root || (!!scope.parent && scope !== unit.parent && contains(unit, scope));
    const notLocal = new Set(occurrences.map(([, { notLocalIn }]) => notLocalIn));
    const scopes = new Set(
      occurrences.flatMap(([, { scope }]) =>
        scope && !notLocal.has(scope) && isWithin(scope) ? [scope] : [],
      ),
    );
    const waiting = [...scopes]
      .sort((a, b) => b.start - a.start || a.end - b.end)
      .map((scope): Binding => ({ name, scope, writes: [], reads: [], exported: false }));
    const byScope = new Map(waiting.map((binding) => [binding.scope, binding]));

    const result = new Map<Node, Binding>();
    const open: Binding[] = [];
    const starts = new Map<Node | undefined, number>();
    for (const [, { scope, since = 0 }] of occurrences) cached(starts, scope, () => since);
    for (const [node, occurrence] of occurrences) {
      while (waiting.length > 0 && (waiting.at(-1) as Binding).scope.start <= node.start)
        open.push(waiting.pop() as Binding);
      while (open.length > 0 && !contains((open.at(-1) as Binding).scope, node)) open.pop();
      // A function's own name stands inside it, and is declared outside.
      const isOuter = occurrence.scope && !isWithin(occurrence.scope);
      const binding = isOuter
        ? undefined
        : ((occurrence.scope && byScope.get(occurrence.scope)) ??
          open.findLast(({ scope }) => (starts.get(scope) as number) <= node.start));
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
      if (member.is === "member") this.noteUse(fieldNamed(member.key), node);
    }
    for (const field of fields.values()) this.pending?.add(field);
    return fields;
  }
}
