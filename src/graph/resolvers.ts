import type { Resolver } from "../languages/contract/imports.ts";
import type { Language } from "../languages/contract/language.ts";
import { cached } from "../model/maps.ts";
import type { Tree } from "./tree.ts";

/** Each language's resolver for one tree, made when that language is first met. */
export class Resolvers {
  private readonly tree: Tree;
  private readonly loaded = new Map<Language, Resolver>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  async load(languages: Language[]): Promise<void> {
    for (const language of new Set(languages)) {
      if (this.loaded.has(language)) continue;
      const reader = await language.imports();
      cached(this.loaded, language, () => reader.resolverFor(this.tree));
    }
  }

  of(language: Language): Resolver {
    const resolver = this.loaded.get(language);
    if (!resolver) throw new Error(`the resolver for ${language.family} is not loaded`);
    return resolver;
  }
}
