import type { Term } from "../../../languages/contract/outline.ts";
import { cached } from "../../../model/maps.ts";

/** One place at which a router's routes are served. */
export interface Place {
  prefixes: string[];
  middleware: Term[];
  files: string[];
}

interface Mount {
  parent: Term;
  prefix: string;
  middleware: Term[];
  file: string;
}

/** Which routers are mounted on which. A router is known by the term that makes it. */
export class Mounts {
  private readonly mounts = new Map<Term, Mount[]>();
  private readonly middleware = new Map<Term, Term[]>();

  add(router: Term, mount: Mount): void {
    cached(this.mounts, router, () => []).push(mount);
  }

  addMiddleware(router: Term, middleware: Term[]): void {
    cached(this.middleware, router, () => []).push(...middleware);
  }

  /**
   * `prefixOfRoot` speaks for a router that nothing mounts, and is undefined for what is no router.
   */
  placesOf(
    router: Term,
    prefixOfRoot: (root: Term) => string | undefined,
    below: Term[] = [],
  ): Place[] {
    const own = this.middleware.get(router) ?? [];
    const mounts = this.mounts
      .get(router)
      ?.filter(({ parent }) => parent !== router && !below.includes(parent));
    if (!mounts?.length) {
      const prefix = prefixOfRoot(router);
      return prefix === undefined
        ? []
        : [{ prefixes: [prefix], middleware: own, files: [router.file] }];
    }
    return mounts.flatMap(({ parent, prefix, middleware, file }) =>
      this.placesOf(parent, prefixOfRoot, [...below, router]).map((outer) => ({
        prefixes: [...outer.prefixes, prefix],
        middleware: [...outer.middleware, ...middleware, ...own],
        files: [...outer.files, file],
      })),
    );
  }
}
