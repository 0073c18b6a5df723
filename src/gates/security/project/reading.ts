import type { Program, Project, Search, Visited } from "../../../flow/index.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { languageFor, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { textOf } from "../../../model/change.ts";
import { TooComplex } from "../../../model/failure.ts";
import { isMinified } from "../../../model/lines.ts";
import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import { isNamed, nearest } from "../templates/names.ts";
import { type Consulted, keyOfSearch } from "./consulted.ts";
import type { Focus } from "./focus.ts";
import { hashed, type Marks, type Stretch } from "./marks.ts";
import type { ProjectView } from "./view.ts";

const MOST_FILES = 500;
const MOST_SECONDS = 10;
/** A larger file is a bundle or generated, and counts as a library. */
const LARGEST_FILE = 2 ** 20;

/** The language's tools are not loaded yet. The analysis starts again once they are. */
export class NotReady extends Error {}

const isReadable = (text: string): boolean => text.length <= LARGEST_FILE && !isMinified(text);

/** One file's questions to the rest of its project, and the record of what they rested on. */
export class Reading implements Project {
  readonly language: Language;
  private readonly view: ProjectView;
  private readonly own: Program;
  private readonly programs = new Map<string, Program | undefined>();
  private readonly searches = new Map<string, Consulted["searches"][number]>();
  private readonly ownText: string;
  private readonly touched = new Map<Node, boolean>();
  private readonly focus: Focus | undefined;
  private readonly imports = new Map<string, Consulted["imports"][number]>();
  private readonly templateNames = new Set<string>();
  private readonly templateFiles = new Set<string>();
  private readonly deadline = Date.now() + MOST_SECONDS * 1000;

  constructor(view: ProjectView, own: Program, ownText: string, focus: Focus | undefined) {
    this.ownText = ownText;
    this.focus = focus;
    this.view = view;
    this.own = own;
    this.language = languageFor(own.dialect);
  }

  /** Undefined for a file whose result rests on nothing else. */
  consulted({ files: visits, sought: words, leans: leaning }: Visited): Consulted | undefined {
    const [searches, imports] = [[...this.searches.values()], [...this.imports.values()]];
    if (searches.length + imports.length + this.templateNames.size === 0) return undefined;
    const sought = [...words];
    const marksOf = (path: string, program: Program | undefined): Marks => {
      const { nodes = [], names = [] } = (program && visits.get(program)) ?? {};
      const stretches = [...nodes].map((node) => this.stretchOf(program as Program, node));
      return hashed(this.textOf(path)).marks(
        [...new Map(stretches.map((one) => [one[2], one])).values()],
        [...names],
        sought,
      );
    };
    const all = [
      [this.own.path, this.own] as const,
      ...this.programs,
      ...[...this.templateFiles].map((path) => [path, undefined] as const),
    ];
    const files = Object.fromEntries(all.map(([path, program]) => [path, marksOf(path, program)]));
    const leans = [...leaning].flatMap(([from, others]) =>
      [...others].map((to): [string, string] => [from.path, to.path]),
    );
    const templates = [...this.templateNames].map((name): [string, string] => [
      this.own.path,
      name,
    ]);
    return { files, sought, leans, searches, imports, templates };
  }

  /** Lets the record be made of an analysis that ran out of time. */
  stopClocks(): void {
    for (const program of [this.own, ...this.programs.values()]) program?.root.allow(Infinity);
  }

  private textOf(path: string): string {
    return path === this.own.path ? this.ownText : this.view.textOf(path);
  }

  private stretchOf(program: Program, node: Node): Stretch {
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
    return hashed(this.textOf(program.path)).stretch(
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
      const text = isCode ? textOf(this.view.tree().read(path)) : undefined;
      const program =
        text !== undefined && isReadable(text) ? this.view.files.programOf(path, text) : undefined;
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

  isTouched(program: Program, fn: Node): boolean {
    const { focus } = this;
    if (!focus || focus.touched.has(program.path)) return true;
    const known = focus.known.get(program.path);
    return !!known && cached(this.touched, fn, () => !known.has(this.stretchOf(program, fn)[2]));
  }

  mentioning(
    home: Program,
    search: Search,
    towardChange = false,
  ): { programs: Program[]; isPart: boolean } {
    const own = { ...search, home: home.path };
    const { users } = cached(this.searches, keyOfSearch(own), () => ({
      ...own,
      users: [...this.ready().usersOf(own)],
    }));
    const wanted = users.filter((path) => !towardChange || this.focus?.onTheWay.has(path));
    return {
      programs: wanted.flatMap((path) => this.programAt(path) ?? []),
      isPart: wanted.length < users.length,
    };
  }
}
