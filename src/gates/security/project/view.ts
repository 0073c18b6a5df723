import { posix } from "node:path";
import type { Policy } from "../../../config/policy.ts";
import { Resolvers } from "../../../graph/resolvers.ts";
import { Tree } from "../../../graph/tree.ts";
import type { ImportReader, Target } from "../../../languages/contract/imports.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, type Reference, textOf } from "../../../model/change.ts";
import { belongsToProject } from "../../../model/layout.ts";
import { cached, once } from "../../../model/maps.ts";
import { allFiles } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { isTemplate } from "../templates/names.ts";
import { type FileSearch, holdsWord, keyOfSearch } from "./consulted.ts";
import { MentionMemory } from "./mentions.ts";
import { ParsedFiles } from "./parsed-files.ts";
import { WordSearch } from "./words.ts";

/** How many imports may lie between a function and a file that uses it. Index files count as none. */
const MOST_HOPS = 3;
const MOST_KEPT_TEXTS = 3000;
const INDEX_FILE = /(?:^|\/)(?:index|__init__)\.\w+$/;

/** What all versions of a project share. */
interface Shared {
  policy: Policy;
  changed: string[];
  files: ParsedFiles;
  words: WordSearch;
  mentions: MentionMemory;
}

/** One version of a project, read only as far as flows lead. */
export class ProjectView {
  readonly files: ParsedFiles;
  readonly mentions: MentionMemory;
  readonly tree: () => Tree;
  private readonly shared: Shared;
  private readonly resolvers: () => Resolvers;
  private readonly readers = new Map<Language, ImportReader>();
  private readonly targets = new Map<string, Target[]>();
  private readonly imports = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();
  private readonly users = new Map<string, string[]>();
  private readonly distances = new Map<string, Map<string, number>>();

  private constructor(tree: () => Tree, shared: Shared) {
    this.tree = once(tree);
    this.shared = shared;
    this.files = shared.files;
    this.mentions = shared.mentions;
    this.resolvers = once(() => new Resolvers(this.tree()));
  }

  static of(repo: Repo, change: Change, policy: Policy, known?: MentionMemory): ProjectView {
    const changed = change.allPaths ?? change.paths;
    const listing = (): Tree => {
      const paths = [...(change.listing?.().keys() ?? allFiles(repo))].filter(belongsToProject);
      const ids = new Map(paths.map((path) => [path, ""]));
      if (change.references.length > 0)
        for (const path of changed) if (change.read(path).kind === "absent") ids.delete(path);
      return new Tree(repo.root, ids, change.read);
    };
    const words = new WordSearch(
      repo,
      () => view.tree().paths(),
      (path) => textOf(change.read(path)),
    );
    const files = new ParsedFiles(policy.config.security.sanitizers);
    const unlike = change.references.length > 0 ? changed : [];
    const mentions = known ?? new MentionMemory([], [], unlike);
    const view: ProjectView = new ProjectView(listing, {
      policy,
      changed: unlike,
      files,
      words,
      mentions,
    });
    return view;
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
    await Promise.all([this.files.prepare(language), this.resolvers().load([language])]);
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

  importsOf(path: string): string[] {
    return cached(this.imports, path, () => {
      const reader = this.readers.get(languageOf(path) as Language);
      const found = reader?.likelyImports(this.textOf(path)) ?? [];
      return found
        .flatMap(({ specifier, names }) => this.resolve(path, specifier, names))
        .flatMap((target) => (target.is === "file" ? [target.path] : []));
    });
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

  /** Only a search that gives up on too many files needs the others. */
  isUser(path: string, search: FileSearch): boolean {
    return (
      this.mayUse(path, search) &&
      (search.most === undefined || this.usersOf(search).includes(path))
    );
  }

  usersOf(search: FileSearch): string[] {
    const { words, changed } = this.shared;
    return cached(this.users, keyOfSearch(search), () => {
      const users: string[] = [];
      for (const path of new Set([...words.filesWith(search.word), ...changed])) {
        if (this.mayUse(path, search)) users.push(path);
        if (users.length > (search.most ?? Infinity)) return [];
      }
      return users.sort();
    });
  }
}
