import type { Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import { offersAllNames, type Program } from "../../ir/program.ts";
import { callTaking } from "../../ir/uses.ts";
import type { Analysis, ClassRef, Mentions, Reach, Search, Use } from "../contract.ts";
import { valuesOf } from "../summary/summary.ts";
import type { CallValue } from "../summary/value.ts";
import { classOfMethod, isConstructor, lineageOf, typeNamesOf } from "./classes.ts";
import {
  exportedNames,
  isUnnamed,
  namelessCalleesNear,
  referencesTo,
  referencesToModule,
  renamedExports,
  stemOf,
} from "./references.ts";
import { Sought } from "./sought.ts";

const FEW_FILES = 4;
/** Where each import names what it takes, a name that is only ever called bare is no other file's. */
const NOT_ONLY_CALLED = "\\.\\s*|(?![\\w$]+\\()";

export const callsAt = (program: Program, node: Node): CallValue[] =>
  valuesOf(program, node).flatMap(({ value }) => (value.is === "call" ? [value] : []));

/**
 * Follows a function forward, through variables, properties, wrappers and files, to where it is
 * called. What is found by a name alone counts only if it leads back to the function.
 */
export class Users {
  private readonly analysis: Analysis;
  private readonly home: Program;
  private readonly reach: Reach | undefined;
  private readonly sought: Sought;
  private readonly seen = new Set<Node | Binding | string>();
  private readonly uses: Use[] = [];
  private sign: Pick<Search, "preceding" | "isAnywhere"> = {};
  private isPart = false;
  private isEscaped = false;
  private isOffered = false;
  private isTakenElsewhere = false;

  constructor(analysis: Analysis, home: Program, reach?: Reach) {
    this.reach = reach;
    this.analysis = analysis;
    this.home = home;
    this.sought = new Sought(analysis, home);
  }

  ofVariable(binding: Binding): Use[] {
    this.followVariable(this.home, binding);
    return this.result();
  }

  ofFunction(fn: Node): Use[] {
    const { home } = this;
    const owner = classOfMethod(home, fn);
    const name = home.dialect.functionName(fn)?.text;
    this.sought.nodes.add(fn);
    if (name && home.dialect.typing?.receiverType?.(fn)) this.followMethodOutside(name);
    else if (!owner || (!name && owner.node !== fn)) this.followDefinition(home, fn);
    else if (owner.node === fn || isConstructor(home, fn)) this.followClass(owner, fn);
    else this.followMethod(owner, fn, name ?? "");
    return this.result();
  }

  private result(): Use[] {
    if (this.isPart) return this.uses;
    const isOffered = this.isOffered || this.sought.unknownOwners > 0;
    const isOpen = this.isEscaped || (isOffered && !this.isTakenElsewhere);
    return isOpen || this.uses.length === 0 ? [...this.uses, { as: "escaped" }] : this.uses;
  }

  private isNew(subject: Node | Binding | string): boolean {
    return !this.seen.has(subject) && !!this.seen.add(subject);
  }

  private followDefinition(program: Program, node: Node): void {
    const name = node.field("name");
    const binding = name && program.bindings.of(name);
    if (binding) this.followVariable(program, binding);
    if (!binding || binding.scope === node) this.followExpression(program, node);
  }

  private followClass({ program, node }: ClassRef, maker: Node): void {
    this.sought.nodes.add(node).add(maker);
    this.followDefinition(program, node);
  }

  private followMethod(owner: ClassRef, fn: Node, name: string): void {
    const { analysis, home } = this;
    const isDecorated = [fn, fn.parent].some((node) => node?.child("decorator"));
    const className = owner.node.field("name");
    const holder = className && home.bindings.of(className);
    this.sought.types = typeNamesOf(analysis, owner);
    this.isEscaped ||=
      isDecorated && !/@(?:static|class)method/.test(fn.parent?.text.slice(0, 20) ?? "");
    const isPublic = home.bindings.field(owner.node, name)?.exported;
    this.isOffered ||= !!isPublic && (!holder || holder.exported) && !home.dialect.typing;
    for (const { program } of lineageOf(analysis, owner).slice(1)) this.followKeyIn(program, name);
    this.followKey(home, name, !isPublic && !home.dialect.submodule);
  }

  /** Any package may call it, through an interface of its own. */
  private followMethodOutside(name: string): void {
    this.sign = { preceding: "\\.\\s*", isAnywhere: true };
    this.followKey(this.home, name);
  }

  private followVariable(program: Program, binding: Binding): void {
    if (!this.isNew(binding)) return;
    this.analysis.visited.addSought(binding.name);
    const names = exportedNames(program, binding);
    this.isOffered ||= binding.exported || (names.length > 0 && !offersAllNames(program));
    for (const read of binding.reads) this.followExpression(program, read);
    for (const name of names) this.followKey(program, name);
  }

  private filesThatMayUse(home: Program, search: Search): Program[] {
    if (this.reach === "own-file") return [];
    const limited = this.reach === "few" ? { ...search, most: FEW_FILES } : search;
    const { programs, isPart } = this.analysis.project.mentioning(
      home,
      limited,
      this.reach === "few" ? undefined : (this.reach ?? "all"),
    );
    this.isPart ||= isPart;
    return programs;
  }

  /** Looks for what takes a value by this key out of a module or an object. */
  private followKey(program: Program, key: string, isPrivate = false): void {
    if (!this.isNew(`${program.path}\0${key}`)) return;
    if (this.sought.nodes.size === 0) {
      this.isEscaped = true;
      return;
    }
    const stem = stemOf(program);
    if (isUnnamed(key)) this.analysis.visited.addSought(/\w+/.exec(stem)?.[0] ?? stem);
    if (!isUnnamed(key)) this.analysis.visited.addSought(key.replace("#", ""));
    const mentions = isUnnamed(key) ? undefined : this.sought.mentionsOf(program, key);
    const word = isUnnamed(key) ? stem : key;
    const sign = offersAllNames(program) ? this.sign : { preceding: NOT_ONLY_CALLED };
    const search = { word, types: this.sought.types, ...sign, passesOver: mentions?.areNoneIn };
    this.isOffered ||= !!mentions?.haveUnknownOwner();
    if (!isUnnamed(key)) this.followKeyIn(program, key, mentions);
    for (const other of isPrivate ? [] : this.filesThatMayUse(program, search)) {
      const wholes = isUnnamed(key) ? referencesToModule(other, stem) : [];
      for (const { text } of wholes)
        if (/^[\w$]+$/.test(text)) this.analysis.visited.addSought(text);
      this.followIfSought(other, wholes);
      const renamed = renamedExports(other, key, stem);
      this.followKeyIn(other, key, renamed.length > 0 ? undefined : mentions);
      if (renamed.length > 0) this.analysis.visited.passers.add(other);
      for (const name of renamed) this.followKey(other, name);
    }
  }

  private followKeyIn(program: Program, key: string, mentions?: Mentions): void {
    if (mentions?.areNoneIn(program.path)) return;
    const references = referencesTo(program, key).filter(
      (node) => mentions?.mayLeadBack(program, node) ?? true,
    );
    const unknownOwners = this.sought.unknownOwners;
    const leadingBack = this.followIfSought(program, references);
    // A question on the side gives up sooner, so its answers do not hold for all.
    if (this.reach !== "few" && this.reach !== "own-file")
      mentions?.note(program, leadingBack, this.sought.unknownOwners > unknownOwners);
  }

  /** Gives the references that lead back, with those of which that was not worked out. */
  private followIfSought(program: Program, references: Node[]): Node[] {
    return references.filter((node) => {
      if (this.seen.has(node) || this.isCallOffTheWay(program, node)) return true;
      const assignment = node.parent && program.dialect.assignment(node.parent);
      if (assignment?.target === node || !this.sought.isMeantBy(program, node)) return false;
      this.isTakenElsewhere ||= program !== this.home;
      this.followExpression(program, node);
      return true;
    });
  }

  /** Such a call need not be worked out, which spares the summary of the function that it stands in. */
  private isCallOffTheWay(program: Program, reference: Node): boolean {
    if (this.reach !== "toward-change") return false;
    const { user, used } = program.userOf(reference);
    const isOff =
      this.analysis.project.partOf(program, program.ownerOf(reference)) === "none" &&
      program.call(user)?.callee === used;
    this.isPart ||= isOff;
    return isOff;
  }

  private followExpression(program: Program, node: Node): void {
    if (!this.isNew(node) || this.isCallOffTheWay(program, node)) return;
    if (program.dialect.kinds.name.has(node.kind)) this.analysis.visited.addSought(node.text);
    const { dialect } = program;
    const names = exportedNames(program, node);
    this.isOffered ||= names.length > 0;
    for (const name of names) this.followKey(program, name);
    const { user, used } = program.userOf(node);
    if (program.call(user)?.callee !== used) this.analysis.visited.passers.add(program);
    if (!user || names.length > 0) return;
    const expr = program.expr(user);
    const subclass = user.closest(dialect.kinds.class);
    const assignment = dialect.assignment(user);
    const host = callTaking(program, node);
    if (expr.is === "call" && expr.callee === used) this.addCalls(program, user);
    else if (expr.is === "member") this.followMember(program, user, expr.key);
    else if (host) this.followHost(program, host.site, used);
    else if (assignment?.value === used) this.followTarget(program, assignment.target);
    else if (
      subclass &&
      [user, subclass].some((one) =>
        dialect.heritage(subclass).bases.includes(one === user ? used : node),
      )
    )
      this.followSubclass({ program, node: subclass });
    // A type that is only written down is put to no use.
    else if (node.kind !== "type_identifier") this.followHolder(program, user, used);
  }

  private addCalls(program: Program, site: Node): void {
    const { typing } = program.dialect;
    const maker = [...this.sought.nodes].find((fn) => typing && isConstructor(program, fn));
    for (const call of callsAt(program, site))
      if (!maker || typing?.takes(maker, call.args.length)) this.uses.push({ as: "callee", call });
  }

  private followMember(program: Program, member: Node, key: string): void {
    const { user } = program.userOf(member);
    if (!user || !program.call(user)) return;
    if (key === "bind") this.followExpression(program, user);
    else if (key === "call" || key === "apply") this.addCalls(program, user);
  }

  private followSubclass(subclass: ClassRef): void {
    const { program, node } = subclass;
    const { constructorName } = program.dialect;
    const own = program.bindings.field(node, constructorName)?.writes[0]?.at;
    if (!own) {
      this.followClass(subclass, node);
      return;
    }
    const rule = program.dialect.sitesMatching(`^super$|\\.${constructorName}$`, false);
    for (const site of own.findAll(rule)) this.addCalls(program, site);
  }

  private followHost(program: Program, site: Node, argument: Node): void {
    for (const call of callsAt(program, site)) {
      const position = call.args.findIndex(
        ({ value }) => value.node === program.dialect.unwrap(argument),
      );
      const flows = program.knowledge.flowsOf(program.nameOf(call.call.callee)) ?? [];
      const givesItBack = flows.some(
        ({ from: [end], to }) =>
          end?.root === position && end.call === undefined && to.root === "result",
      );
      if (!givesItBack) this.uses.push({ as: "argument", call, position });
      // What a library makes of a function, and the program then names, is most often a wrapper.
      const { user, used } = program.userOf(site);
      const isNamed = user && program.dialect.assignment(user)?.value === used;
      if (givesItBack || (isNamed && flows.length === 0 && !call.method))
        this.followExpression(program, site);
      if (call.method && flows.some(({ to }) => to.root === "this"))
        this.followCollection(program, call.method.receiver.node);
    }
  }

  private followTarget(program: Program, target: Node): void {
    const expr = program.expr(target);
    const binding = expr.is === "name" ? program.bindingOf(target) : undefined;
    if (binding) this.followVariable(program, binding);
    else if (expr.is !== "member") this.isEscaped = true;
    else if (/^on[a-z]+$/.test(expr.key))
      for (const { value } of valuesOf(program, expr.object))
        this.uses.push({ as: "handler", key: expr.key, owner: value });
    else if (expr.index) this.followCollection(program, expr.object);
    else {
      this.isOffered = true;
      this.followKey(program, expr.key);
    }
  }

  /** For a function in a literal object or list, or one that is returned. */
  private followHolder(program: Program, user: Node, used: Node): void {
    const { dialect } = program;
    const holder = dialect.entry(user) ? user.parent : user;
    const expr = holder && program.expr(holder);
    const host = holder && callTaking(program, holder);
    const maker = user.closest(dialect.kinds.function);
    if (holder && expr?.is === "record") {
      const key = expr.entries.find(({ value }) => value === used)?.key;
      const name = holder.parent && dialect.assignment(holder.parent)?.target;
      const isLocal = name && program.bindingOf(name)?.exported === false && !dialect.submodule;
      this.isOffered ||= !isLocal;
      this.isEscaped ||= !!host;
      if (key) this.followKey(program, key, !!host);
      if (name) this.followCollection(program, name);
    } else if (holder && expr?.is === "list") {
      const name = holder.parent && dialect.assignment(holder.parent)?.target;
      if (name) this.followCollection(program, name);
      // A hook's list of dependencies names a function without calling it.
      else this.isEscaped ||= !/\buse[A-Z]\w*$/.test(host?.call.callee.text ?? "");
    } else if (expr?.is === "choice" || expr?.is === "operation")
      this.followExpression(program, user);
    else if (dialect.kinds.function.has(user.kind)) this.followMaker(program, user);
    else if (maker && dialect.kinds.return.has(user.kind)) this.followMaker(program, maker);
    else this.isEscaped = true;
  }

  private followMaker(program: Program, maker: Node): void {
    // What a call gives may be handed on from any function.
    const reach = this.reach === "toward-change" ? undefined : this.reach;
    this.analysis.visited.passers.add(program);
    for (const use of this.analysis.usesOfFunction(program, maker, reach))
      if (use.as === "callee") this.followExpression(use.call.at.region.program, use.call.node);
      else this.isEscaped = true;
  }

  /** A function that is taken out of a collection has no name, so each call nearby is a suspect. */
  private followCollection(home: Program, collection: Node): void {
    const binding = home.bindingOf(collection);
    if (!binding || !this.isNew(`${home.path}\0${binding.scope.start}\0${binding.name}`)) return;
    this.followIfSought(home, namelessCalleesNear(home, binding.reads));
    for (const word of exportedNames(home, binding).filter((name) => !isUnnamed(name))) {
      this.analysis.visited.addSought(word);
      const search = { word, types: [], following: "\\[|\\.get\\(" };
      for (const other of this.filesThatMayUse(home, search))
        this.followIfSought(other, namelessCalleesNear(other, referencesTo(other, word)));
    }
  }
}
