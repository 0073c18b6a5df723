import { cached, once } from "../../model/maps.ts";
import { contains, type Node } from "../../syntax/node.ts";
import type { Dialect } from "./dialect.ts";
import { type Binding, isRead, Variables } from "./variables.ts";
import { descend, Words } from "./words.ts";

export type { Binding };

const OWN_MEMBER = /^(?:this|self|cls)\s*\??\.\s*[#\p{ID_Continue}$]+$/u;
/** What stands before a property's name or an element's. */
const BEFORE_READ = /(?:[^.]\.|<|<\/)$/;

const newField = (scope: Node, name: string): Binding => ({
  name,
  scope,
  writes: [],
  reads: [],
  exported: !/^[#_]/.test(name),
});

/**
 * Resolves names to variables. A name is worked out on first use, for all its occurrences in one
 * outermost function, and for the whole file only if that function does not declare it.
 */
export class Bindings {
  readonly words: Words;
  private readonly root: Node;
  private readonly dialect: Dialect;
  private readonly resolved = new Map<Node, Map<string, Variables>>();
  private readonly units = new Map<Node, Node>();
  private readonly classes = new Map<Node, Map<string, Binding>>();
  private readonly fields = new Map<Node, Map<string, Binding | undefined>>();
  private readonly hasBareFields: boolean;

  /** `hasBareFields`: a method can name a field with no `this` before it. */
  constructor(root: Node, dialect: Dialect, hasBareFields: boolean) {
    this.hasBareFields = hasBareFields;
    this.root = root;
    this.dialect = dialect;
    this.words = new Words(root);
  }

  /** They spare a search of the whole file for each name that it only imports. */
  private readonly outerNames = once(() => {
    const names = this.dialect.outerNames?.(this.root);
    return names && new Set(names);
  });

  occurrencesOf(name: string, within?: Node, isWanted?: (offset: number) => boolean): Node[] {
    const { kinds, declaresOtherwise } = this.dialect;
    return this.words
      .nodesOf(name, within, isWanted)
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

  private inUnit(unit: Node, name: string): Variables {
    const known = cached(this.resolved, unit, () => new Map<string, Variables>());
    return cached(known, name, () =>
      unit === this.root ? this.resolveOutside(name) : this.resolveIn(unit, name),
    );
  }

  private localOf(name: Node): Binding | undefined {
    const unit = this.unitOf(name);
    return unit === this.root ? undefined : this.inUnit(unit, name.text).at(name);
  }

  /** Undefined for a name that this file does not declare. */
  of(name: Node): Binding | undefined {
    const { kinds, declaresOtherwise } = this.dialect;
    if (!kinds.name.has(name.kind) && !declaresOtherwise?.(name)) return undefined;
    const local = this.localOf(name);
    const isUndeclared = this.outerNames()?.has(name.text) === false;
    if (local || (isUndeclared && this.unitOf(name) !== this.root)) return local;
    return this.inUnit(this.root, name.text).at(name);
  }

  /** The variable of this name at the file's top level. */
  topLevel(name: string): Binding | undefined {
    return this.inUnit(this.root, name).declaredIn(this.root);
  }

  field(classNode: Node, name: string): Binding | undefined {
    const known = cached(this.fields, classNode, () => new Map<string, Binding | undefined>());
    if (known.has(name)) return known.get(name);
    const declared = cached(this.classes, classNode, () => this.declaredFields(classNode));
    const members = this.ownMembers(classNode, name);
    const field = declared.get(name) ?? (members[0] && newField(classNode, name));
    known.set(name, field);
    if (!field) return undefined;
    for (const node of members) this.noteUse(field, node);
    for (const node of this.hasBareFields ? this.occurrencesOf(name, classNode) : [])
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

  /** Whether the text alone shows that a name in a function's body is at most read. */
  private isPlainRead(name: string, offset: number): boolean {
    const end = offset + name.length;
    const isUsed = /^[.(]$/.test(this.words.between(end, end + 1));
    if (!isUsed && !BEFORE_READ.test(this.words.between(offset - 2, offset))) return false;
    const { function: kinds } = this.dialect.kinds;
    const fn = descend(this.root, offset, kinds);
    return kinds.has(fn.kind) && offset >= (fn.field("body")?.start ?? Infinity);
  }

  /**
   * An import or a helper is read all over its file, and few questions are about those reads. So
   * they are left out here, and are found when they are asked for.
   */
  private resolveOutside(name: string): Variables {
    const { root, dialect } = this;
    const isOuter = (node: Node): boolean => !this.localOf(node);
    const telling = this.occurrencesOf(name, root, (at) => !this.isPlainRead(name, at));
    const readsOf = (binding: Binding): Node[] =>
      this.occurrencesOf(name).filter((node) => {
        const occurrence = dialect.occurrence(node);
        return occurrence && isRead(occurrence) && this.of(node) === binding;
      });
    return new Variables(name, telling.filter(isOuter), dialect, () => true, readsOf);
  }

  private resolveIn(unit: Node, name: string): Variables {
    const isWithin = (scope: Node): boolean =>
      !!scope.parent && scope !== unit.parent && contains(unit, scope);
    return new Variables(name, this.occurrencesOf(name, unit), this.dialect, isWithin);
  }

  private declaredFields(classNode: Node): Map<string, Binding> {
    const fields = new Map<string, Binding>();
    for (const { name, write, isPrivate } of this.dialect.members(classNode)) {
      const field = cached(fields, name, () => newField(classNode, name));
      field.writes.push(write);
      if (isPrivate) field.exported = false;
    }
    return fields;
  }

  /** The places at which a class's code takes this name from its own object. */
  private ownMembers(classNode: Node, name: string): Node[] {
    const isAfterDot = (at: number): boolean => /[.\s#]/.test(this.words.between(at - 1, at));
    return this.words.nodesOf(name, classNode, isAfterDot).flatMap(({ parent }) => {
      const isMember = parent && this.dialect.kinds.member.has(parent.kind);
      const member = isMember && OWN_MEMBER.test(parent.text) && this.dialect.lower(parent);
      return parent && member && member.is === "member" && member.key === name ? [parent] : [];
    });
  }
}
