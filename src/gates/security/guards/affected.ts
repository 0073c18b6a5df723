import { posix } from "node:path";
import type { Language } from "../../../languages/contract/language.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import type { ProjectView } from "../project/view.ts";
import { urlOfFile } from "./file-routes.ts";
import { importWordOf } from "./links.ts";
import { MIDDLEWARE_FILE } from "./suspicion.ts";

const LAYOUT_FILE = /(?:^|\/)\+?layout(?:\.server)?\.\w+$/;
const APP_WIDE = /Login\w*Middleware|DEFAULT_PERMISSION_CLASSES|APP_GUARD|useGlobalGuards/;
const MOUNTS =
  /\.(?:use|route|register|include_router|register_blueprint|add_router|mount)\(|urlpatterns/;
const PASSES_ON = /(?:^|\/)(?:index|__init__)\.\w+$/;

/** The files whose routes may have had a guard from this one, itself among them. */
export async function filesGuardedBy(view: ProjectView, path: string): Promise<string[]> {
  const language = languageOf(path) as Language;
  await view.prepare(language);
  const all = (): string[] =>
    view
      .tree()
      .paths()
      .filter((one) => holdsCode(one) && languageOf(one) === language && !isTestFile(one));
  const found = new Set([path]);
  for (const one of found)
    if (MOUNTS.test(view.textOf(one)) || (one !== path && PASSES_ON.test(one)))
      for (const next of view.importsOf(one)) if (languageOf(next) === language) found.add(next);
  const users = urlOfFile(path)
    ? []
    : view
        .usersOf({ home: path, word: importWordOf(path), types: [] })
        .filter((user) =>
          view
            .importsOf(user)
            .some(
              (one) =>
                one === path || (PASSES_ON.test(one) && path.startsWith(`${posix.dirname(one)}/`)),
            ),
        );
  const byPlace = [path, ...users]
    .filter((one) => MIDDLEWARE_FILE.test(one) || LAYOUT_FILE.test(one))
    .flatMap((one) => {
      const folder = posix.dirname(one).replace(/^\.$|$/, (dot) => (dot ? "" : "/"));
      return all().filter((other) => other.startsWith(folder) && urlOfFile(other));
    });
  return [...found, ...users, ...byPlace, ...(APP_WIDE.test(view.textOf(path)) ? all() : [])];
}
