import { holdsCode } from "../../../languages/scripts.ts";
import { cached, once } from "../../../model/maps.ts";
import { filesWithWord } from "../../../system/git/queries.ts";
import type { Repo } from "../../../system/git/repo.ts";

/** After this many searches by git, reading every file once is quicker. */
const MOST_GIT_SEARCHES = 5;

/** Finds the files of the work tree that may hold a word. It may name more than do. */
export class WordSearch {
  private readonly repo: Repo;
  private readonly index: () => Map<string, string[]>;
  private readonly found = new Map<string, string[]>();

  constructor(repo: Repo, paths: () => string[], textOf: (path: string) => string | undefined) {
    this.repo = repo;
    this.index = once(() => {
      const index = new Map<string, string[]>();
      for (const path of paths().filter(holdsCode))
        for (const word of new Set(textOf(path)?.match(/[A-Za-z_]\w*/g)))
          cached(index, word, () => []).push(path);
      return index;
    });
  }

  filesWith(name: string): string[] {
    const [word = name] = (name.match(/\w+/g) ?? []).toSorted((a, b) => b.length - a.length);
    return cached(this.found, word, () =>
      this.found.size < MOST_GIT_SEARCHES || /^\d/.test(word)
        ? filesWithWord(this.repo, word)
        : (this.index().get(word) ?? []),
    );
  }
}
