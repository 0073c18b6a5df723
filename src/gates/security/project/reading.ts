import {
  type Danger,
  type Mentions,
  type PartInChange,
  type Program,
  type Project,
  type Search,
  statementOf,
  type Visit,
  type Visited,
} from "../../../flow/index.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { languageFor, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { TooComplex } from "../../../model/failure.ts";
import { cached, groupBy } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import { isNamed, nearest } from "../templates/names.ts";
import { type Consulted, hasTooMany, keyOfSearch, soughtBy, type Unit } from "./consulted.ts";
import type { Scope } from "./focus.ts";
import { hashed, hashOf, idOfName, idOfUses, type Marks, type Stretch } from "./marks.ts";
import type { ProjectView } from "./view.ts";

const MOST_FILES = 500;
const MOST_SECONDS = 10;
const FEW_FUNCTIONS = 12;

/** The language's tools are not loaded yet. The analysis starts again once they are. */
export class NotReady extends Error {}

/** One file's questions to the rest of its project, and the record of what they rested on. */
export class Reading implements Project {
  readonly language: Language;
  private readonly view: ProjectView;
  private readonly own: Program;
  private readonly programs = new Map<string, Program | undefined>();
  private readonly searches = new Map<string, Consulted["searches"][number]>();
  private readonly ownText: string;
  private readonly parts = new Map<Node, PartInChange>();
  private readonly stretches = new Map<Node, Stretch>();
  private readonly questions = new Set<number>();
  private readonly scope: Scope;
  private readonly imports = new Map<string, Consulted["imports"][number]>();
  private readonly templateNames = new Set<string>();
  private readonly templateFiles = new Set<string>();
  private readonly deadline = Date.now() + MOST_SECONDS * 1000;

  constructor(view: ProjectView, own: Program, ownText: string, scope: Scope = {}) {
    this.ownText = ownText;
    this.scope = scope;
    this.view = view;
    this.own = own;
    this.language = languageFor(own.dialect);
  }

  /** Undefined for a file that rests on nothing else, and is quickly scanned anew. */
  consulted({ visits, passers, suppliers }: Visited): Consulted | undefined {
    const [searches, imports] = [[...this.searches.values()], [...this.imports.values()]];
    const standsAlone = searches.length + imports.length + this.templateNames.size === 0;
    if (standsAlone && visits.size < FEW_FUNCTIONS && !this.scope.focus) return undefined;
    const all = [...visits.values()];
    const units = all.map((visit) => this.unitOf(visit));
    const code = groupBy(
      all.flatMap((visit) => [...visit.code]),
      ([, { path }]) => path,
    );
    const names = groupBy(
      all.flatMap((visit) => [...visit.names]),
      ([{ path }]) => path,
    );
    const sought = soughtBy(units);
    const marksOf = (path: string): Marks =>
      hashed(path, this.textOf(path)).marks(
        code.get(path)?.map(([node, program]) => this.stretchOf(program, node)) ?? [],
        names.get(path)?.flatMap(([, own]) => [...own]) ?? [],
        sought,
      );
    const paths = [this.own.path, ...this.programs.keys(), ...this.templateFiles];
    return {
      files: Object.fromEntries(paths.map((path) => [path, marksOf(path)])),
      units,
      questions: [...this.questions],
      suppliers: [...suppliers].map(([node, program]) => this.stretchOf(program, node)[2]),
      passers: [...passers].map(({ path }) => path),
      searches,
      imports,
      templates: [...this.templateNames].map((name) => [this.own.path, name]),
    };
  }

  private unitOf({ program, fn, next, code, names, sought, vouchers }: Visit): Unit {
    const rests = [
      ...[...code].map(([node, home]) => this.stretchOf(home, node)[2]),
      ...[...names].flatMap(([{ path }, own]) => [...own].map((name) => idOfName(path, name))),
      ...[...vouchers].map(idOfUses),
    ];
    return {
      id: this.idOf(program, fn),
      file: program.path,
      next: [...next].map((one) => this.idOf(one.program, one.fn)),
      rests,
      sought: [...sought],
    };
  }

  private idOf(program: Program, fn: Node): number {
    return fn === program.root ? hashOf(program.path) : this.stretchOf(program, fn)[2];
  }

  /** Lets the record be made of an analysis that ran out of time. */
  stopClocks(): void {
    for (const program of [this.own, ...this.programs.values()]) program?.root.allow(Infinity);
  }

  private textOf(path: string): string {
    return path === this.own.path ? this.ownText : this.view.textOf(path);
  }

  private stretchOf(program: Program, node: Node): Stretch {
    return cached(this.stretches, node, () => this.findStretch(program, node));
  }

  private findStretch(program: Program, node: Node): Stretch {
    // A function's decorators, or the call that registers it, decide what its parameters are.
    const { kinds } = program.dialect;
    const { start } =
      kinds.function.has(node.kind) &&
      node.parent &&
      !kinds.block.has(node.parent.kind) &&
      !kinds.class.has(node.parent.parent?.kind ?? "") &&
      node.parent.end === node.end
        ? node.parent
        : node;
    return hashed(program.path, this.textOf(program.path)).stretch(
      program.locate(start).line,
      program.locate(node.end).line,
    );
  }

  private ready(): ProjectView {
    if (!this.view.isReadyFor(this.language)) throw new NotReady();
    return this.view;
  }

  private programAt(path: string): Program | undefined {
    if (path === this.own.path) return this.own;
    return cached(this.programs, path, () => {
      if (this.programs.size >= MOST_FILES)
        throw new TooComplex(`its values pass through more than ${MOST_FILES} files`);
      const isCode = holdsCode(path) && languageOf(path) === this.language;
      const text = isCode ? this.view.codeAt(path) : undefined;
      const program = text === undefined ? undefined : this.view.files.programOf(path, text);
      for (const one of [this.own, program]) one?.root.allow(this.deadline - Date.now());
      return program;
    });
  }

  imported(from: Program, module: string, ifItHolds?: RegExp): Program | undefined {
    if (module.startsWith("$") && !module.includes("/")) return undefined;
    if (this.language.modules.builtIn?.test(module)) return undefined;
    const path = this.ready().fileOf(from.path, module);
    if (path && ifItHolds && !ifItHolds.test(this.view.textOf(path))) return undefined;
    if (path !== undefined) this.imports.set(`${from.path}\0${module}`, [from.path, module, path]);
    return path ? this.programAt(path) : undefined;
  }

  templates(from: string, name: string): { path: string; text: string }[] {
    this.templateNames.add(name);
    const named = this.view.templates().filter((path) => isNamed(path, name));
    return nearest(named, from).map((path) => {
      this.templateFiles.add(path);
      return { path, text: this.view.textOf(path) };
    });
  }

  owns(from: Program, module: string): boolean {
    if (this.language.modules.builtIn?.test(module)) return false;
    return this.ready()
      .resolve(from.path, module)
      .every(({ is }) => is !== "package");
  }

  partOf(program: Program, fn: Node): PartInChange {
    const { focus } = this.scope;
    if (!focus) return "touched";
    return cached(this.parts, fn, () => {
      const id = this.idOf(program, fn);
      // A file's top level has no hash of its own, so any edit may have added to it.
      const isNew =
        focus.changed.has(program.path) && (fn === program.root || !focus.known.has(id));
      if (isNew || focus.touched.has(id)) return "touched";
      return focus.onTheWay.has(id) ? "on-the-way" : "none";
    });
  }

  /** Who can call a function depends on its head, and on the class or the export round it. */
  mentionsFor(subject: string, home: Program, sought: Node): Mentions | undefined {
    const [head] = this.stretchOf(home, sought);
    return this.view.mentions.for(`${subject} ${head}`, (program, node) =>
      this.idOf(program, program.ownerOf(node)),
    );
  }

  isNewQuestion(program: Program, node: Node, danger: Danger): boolean {
    const fn = program.ownerOf(node);
    const holder = fn === program.root ? statementOf(program, node) : fn;
    const id = hashOf(
      `${this.stretchOf(program, holder)[2]} ${node.start - holder.start} ${danger}`,
    );
    this.questions.add(id);
    return !this.scope.focus?.questions.has(id);
  }

  mentioning(
    home: Program,
    { passesOver, ...search }: Search,
    callers?: "all" | "toward-change",
  ): { programs: Program[]; isPart: boolean } {
    const { focus, skipsCallers } = this.scope;
    const own = { ...search, home: home.path };
    const found = cached(this.searches, keyOfSearch(own), () => ({
      ...own,
      users: [...this.ready().usersOf(own)],
    }));
    const users = hasTooMany(search, found.users) ? [] : found.users;
    const isWanted = (path: string): boolean =>
      !callers || (!skipsCallers && (callers === "all" || !!focus?.files.has(path)));
    const wanted = users.filter(isWanted);
    const telling = wanted.filter((path) => !passesOver?.(path));
    return {
      programs: telling.flatMap((path) => this.programAt(path) ?? []),
      isPart: wanted.length < users.length,
    };
  }
}
