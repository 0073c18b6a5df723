import { posix } from "node:path";

const TEMPLATE_FILE = /\.(?:html?|jinja2?|j2|njk|nunjucks|ejs|hbs|handlebars|mustache|pug|jade)$/;

export const isTemplate = (path: string): boolean => TEMPLATE_FILE.test(path);

/** Whether a render call or an include may mean this file. A name may leave out the extension. */
export function isNamed(path: string, name: string): boolean {
  const ending = `/${posix.normalize(name).replace(/^(?:\.{0,2}\/)+/, "")}`;
  const stem = path.replace(TEMPLATE_FILE, "");
  // A page with no extension in its name is a view only where views are kept.
  const isView = !/\.html?$/.test(path) || /(?:^|\/)(?:views|templates)\//.test(path);
  return stem !== path && (`/${path}`.endsWith(ending) || (isView && `/${stem}`.endsWith(ending)));
}

function sharedFolders(a: string, b: string): number {
  const [own, other] = [a.split("/"), b.split("/")];
  return own.findIndex((folder, at) => folder !== other[at]);
}

/** Of the files that a name may mean, those nearest to its user, and then to their views' root. */
export function nearest(paths: string[], from: string): string[] {
  const rankOf = (path: string): number => sharedFolders(path, from) * 100 - path.split("/").length;
  const best = Math.max(...paths.map(rankOf));
  return paths.filter((path) => rankOf(path) === best);
}
