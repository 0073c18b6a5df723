import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { cached, once } from "../../../model/maps.ts";
import { filesWithWord } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";

/** After this many searches by git, reading every file once is quicker. A small project needs fewer. */
const MOST_GIT_SEARCHES = 5;
const FILES_FOR_EACH_SEARCH = 1500;

/** Finds a language's files in the work tree that may hold a word. It may name more than do. */
export class WordSearch {
  private readonly byGit: (word: string) => string[];
  private readonly index: () => Map<string, string[]>;
  private readonly mostSearches: number;
  private readonly found = new Map<string, string[]>();

  constructor(
    repo: Repo,
    language: Language,
    paths: () => string[],
    textOf: (path: string) => string,
  ) {
    const extensions = [...language.syntaxes.keys(), ...(language.markup?.extensions ?? [])];
    this.mostSearches = Math.min(MOST_GIT_SEARCHES, paths().length / FILES_FOR_EACH_SEARCH);
    this.byGit = (word) => filesWithWord(repo, word, extensions);
    this.index = once(() => {
      const index = new Map<string, string[]>();
      for (const path of paths().filter((one) => languageOf(one) === language && !isTestFile(one)))
        for (const word of new Set(textOf(path).match(/[A-Za-z_]\w*/g)))
          cached(index, word, () => []).push(path);
      return index;
    });
  }

  filesWith(name: string): string[] {
    const [word = name] = (name.match(/\w+/g) ?? []).toSorted((a, b) => b.length - a.length);
    return cached(this.found, word, () =>
      this.found.size < this.mostSearches || /^\d/.test(word)
        ? this.byGit(word)
        : (this.index().get(word) ?? []),
    );
  }
}
