import { posix } from "node:path";
import type { Policy } from "../../../config/policy.ts";
import { Resolvers } from "../../../graph/resolvers.ts";
import { Tree } from "../../../graph/tree.ts";
import type { ImportReader, Target } from "../../../languages/contract/imports.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, filesAfter, type Reference, textOf } from "../../../model/change.ts";
import { belongsToProject } from "../../../model/layout.ts";
import { isMinified } from "../../../model/lines.ts";
import { cached, once } from "../../../model/maps.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { isTemplate } from "../templates/names.ts";
import { type FileSearch, hasTooMany, holdsWord, keyOfSearch } from "./consulted.ts";
import { MentionMemory } from "./mentions.ts";
import { ParsedFiles } from "./parsed-files.ts";
import { WordSearch } from "./words.ts";

/** How many imports may lie between a function and a file that uses it. Index files count as none. */
const MOST_HOPS = 3;
/** A larger file is a bundle or generated, and counts as a library. */
const LARGEST_FILE = 2 ** 20;
const MOST_KEPT_TEXTS = 3000;
const INDEX_FILE = /(?:^|\/)(?:index|__init__)\.\w+$/;

export const isWorthReading = (text: string): boolean =>
  text.length <= LARGEST_FILE && !isMinified(text);

/** What all versions of a project share. */
interface Shared {
  policy: Policy;
  changed: string[];
  files: ParsedFiles;
  wordsIn(language: Language): WordSearch;
  earlier: Earlier;
}

/** What earlier scans found out, and the files that have moved on since then. */
export interface Earlier {
  mentions: MentionMemory;
  /** The users of each search, by its key. */
  searches: Map<string, string[]>;
  moved: string[];
}

/** The gates that read one change share its files' trees. */
const views = new WeakMap<Change, ProjectView>();

/** One version of a project, read only as far as flows lead. */
export class ProjectView {
  readonly files: ParsedFiles;
  readonly tree: () => Tree;
  private readonly shared: Shared;
  private readonly resolvers: () => Resolvers;
  private readonly readers = new Map<Language, ImportReader>();
  private readonly targets = new Map<string, Target[]>();
  private readonly imports = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();
  private readonly readable = new Map<string, boolean>();
  private readonly users = new Map<string, string[]>();
  private readonly distances = new Map<string, Map<string, number>>();

  private constructor(tree: () => Tree, shared: Shared) {
    this.tree = once(tree);
    this.shared = shared;
    this.files = shared.files;
    this.resolvers = once(() => new Resolvers(this.tree()));
  }

  static of(repo: Repo, change: Change, policy: Policy, earlier?: Earlier): ProjectView {
    const known = views.get(change);
    if (known?.shared.policy === policy && !earlier) return known;
    const changed = change.allPaths ?? change.paths;
    const listing = (): Tree => {
      const paths = filesAfter(change).filter(belongsToProject);
      const ids = new Map(paths.map((path) => [path, ""]));
      if (change.references.length > 0)
        for (const path of changed) if (change.read(path).kind === "absent") ids.delete(path);
      return new Tree(repo.root, ids, change.read);
    };
    const words = new Map<Language, WordSearch>();
    const paths = (): string[] => view.tree().paths();
    const unlike = change.references.length > 0 ? changed : [];
    const view: ProjectView = new ProjectView(listing, {
      policy,
      changed: unlike,
      files: new ParsedFiles(policy.config.security.sanitizers),
      wordsIn: (language) =>
        cached(
          words,
          language,
          () => new WordSearch(repo, language, paths, (path) => view.textOf(path)),
        ),
      earlier: earlier ?? {
        mentions: new MentionMemory([], [], unlike),
        searches: new Map(),
        moved: [],
      },
    });
    views.set(change, view);
    return view;
  }

  get mentions(): MentionMemory {
    return this.shared.earlier.mentions;
  }

  rewound(reference: Reference): ProjectView {
    return new ProjectView(() => this.tree().rewound(this.shared.changed, reference), this.shared);
  }

  readonly templates = once(() =>
    this.tree()
      .paths()
      .filter((path) => isTemplate(path) && !this.shared.policy.ignores(path)),
  );

  isReadyFor(language: Language): boolean {
    return this.readers.has(language);
  }

  async prepare(language: Language): Promise<void> {
    if (this.isReadyFor(language)) return;
    await Promise.all([
      this.files.prepare(language, this.tree().paths()),
      this.resolvers().load([language]),
    ]);
    this.readers.set(language, await language.imports());
  }

  resolve(from: string, module: string, names: string[] = []): Target[] {
    const resolver = this.resolvers().of(languageOf(from) as Language);
    return cached(this.targets, [from, module, ...names].join("\0"), () =>
      resolver(from, module, names),
    );
  }

  /** The file that an import leads to; null if it should lead to one and does not. */
  fileOf(from: string, module: string): string | null | undefined {
    const [target] = this.resolve(from, module);
    if (target?.is === "file") return target.path;
    return target?.is === "package" && !target.undeclared ? undefined : null;
  }

  /** A search reads the same files for many words. */
  textOf(path: string): string {
    if (this.texts.size > MOST_KEPT_TEXTS) this.texts.clear();
    return cached(
      this.texts,
      path,
      () => (this.tree().has(path) && textOf(this.tree().read(path))) || "",
    );
  }

  /** The text of a file that is worth reading as code, even if git ignores it. */
  codeAt(path: string): string | undefined {
    const text = this.tree().has(path) ? this.textOf(path) : textOf(this.tree().read(path));
    if (text === undefined) return undefined;
    return cached(this.readable, path, () => isWorthReading(text)) ? text : undefined;
  }

  /** The files that this version of a file imports. */
  importsIn(path: string, text: string): string[] {
    const reader = this.readers.get(languageOf(path) as Language);
    return (reader?.likelyImports(text) ?? [])
      .flatMap(({ specifier, names }) => this.resolve(path, specifier, names))
      .flatMap((target) => (target.is === "file" ? [target.path] : []));
  }

  importsOf(path: string): string[] {
    return cached(this.imports, path, () => this.importsIn(path, this.textOf(path)));
  }

  /** Whether a file is `home`, or imports it within the hops that a search allows. */
  isOnWayTo(path: string, home: string): boolean {
    return path === home || this.reaches(path, home, MOST_HOPS - 1);
  }

  leadsToAny(from: string[], targets: Set<string>): boolean {
    const reached = new Set(from);
    for (const path of reached) {
      if (targets.has(path)) return true;
      for (const next of this.importsOf(path)) reached.add(next);
    }
    return false;
  }

  private reaches(from: string, home: string, hops: number): boolean {
    // For each file, the most hops that were not enough.
    const tried = cached(this.distances, home, () => new Map<string, number>());
    if ((tried.get(from) ?? 0) >= hops) return false;
    tried.set(from, hops);
    const imports = this.importsOf(from);
    const isReached =
      imports.includes(home) ||
      imports.some((next) => this.reaches(next, home, hops - Number(!INDEX_FILE.test(next))));
    if (isReached) tried.delete(from);
    return isReached;
  }

  mayUse(path: string, search: FileSearch): boolean {
    const { home, types } = search;
    const isCandidate = path !== home && languageOf(path) === languageOf(home) && holdsCode(path);
    if (!isCandidate || isTestFile(path) || this.shared.policy.ignores(path)) return false;
    const text = this.textOf(path);
    if (!holdsWord(text, search)) return false;
    if (search.isAnywhere) return true;
    const lowerCase = types.length > 0 ? text.toLowerCase() : "";
    const seesFolder = types.length > 0 || !!languageOf(path)?.modules.isFolder;
    const isBeside = seesFolder && posix.dirname(path) === posix.dirname(home);
    const namesType = types.some((type) => lowerCase.includes(type.toLowerCase()));
    return isBeside || namesType || this.reaches(path, home, MOST_HOPS);
  }

  /** Undefined for a search that is new, or that gave up and might not now. */
  private earlierUsersOf(search: FileSearch): string[] | undefined {
    const { changed, earlier } = this.shared;
    const known = earlier.searches.get(keyOfSearch(search));
    if (!known) return undefined;
    const unsure = new Set([...earlier.moved, ...changed]);
    const users = [...new Set([...known, ...unsure])].filter(
      (path) => !unsure.has(path) || this.mayUse(path, search),
    );
    return hasTooMany(search, known) && !hasTooMany(search, users) ? undefined : users;
  }

  /** It takes nothing from the record. */
  findUsers(search: FileSearch): string[] {
    const { wordsIn, changed } = this.shared;
    const holders = wordsIn(languageOf(search.home) as Language).filesWith(search.word);
    const users: string[] = [];
    for (const path of new Set([...holders, ...changed])) {
      if (this.mayUse(path, search)) users.push(path);
      if (hasTooMany(search, users)) break;
    }
    return users;
  }

  /** A search that finds too many stops there. */
  usersOf(search: FileSearch): string[] {
    return cached(this.users, keyOfSearch(search), () =>
      (this.earlierUsersOf(search) ?? this.findUsers(search)).sort(),
    );
  }
}
