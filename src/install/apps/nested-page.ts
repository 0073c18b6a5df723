import { posix } from "node:path";
import * as v from "valibot";
import { readEntry } from "../../change/work-tree.ts";
import { App } from "../../config/flows.ts";
import { pagesOfChange } from "../../gates/runtime/pages.ts";
import { Tree } from "../../graph/tree.ts";
import { regexWith } from "../../model/regex.ts";
import type { Repo } from "../../system/git/repo.ts";
import { Store } from "../../system/storage/store.ts";
import type { Recipe } from "./recipe.ts";

/** Opening one of these may do something, or lead off the machine. */
const ACTS = regexWith("i")`
    log-?out|sign-?out|delete|remove|close|admin|unsubscribe|export|callback|webhook|checkout
    |oauth|connect|\/api\/|github|google|twitter|facebook|linkedin`;
const PUBLIC = /log-?in|sign-?in|register|sign-?up|about|docs|help/i;

/** Relative addresses of assets break only two levels down, and a public page needs no login. */
function worth(path: string): number {
  const isDeep = /^\/[^/]+\/./.test(path);
  return (isDeep ? 2 : 0) + (PUBLIC.test(path) ? 1 : 0);
}

/** The address of a page other than the first. */
export async function nestedPage(recipe: Recipe, repo: Repo): Promise<string | undefined> {
  const tree = Tree.of(repo, { read: (path) => readEntry(repo, path).content() });
  const pages = await pagesOfChange(
    v.parse(App, recipe),
    tree.paths(),
    tree,
    new Store(repo.gitDir),
  );
  // A page outside the sample has only its route, which is its address unless it takes a parameter.
  const paths = pages.flatMap(({ path, route }) => path ?? (/^[\w/.-]+$/.test(route) ? route : []));
  const [best] = paths
    .filter((path) => path !== "/" && !ACTS.test(path))
    .sort((a, b) => worth(b) - worth(a) || a.length - b.length);
  return best && typeof recipe.ready === "string" ? posix.join(recipe.ready, best) : best;
}
