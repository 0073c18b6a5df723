import { posix } from "node:path";
import { textOf } from "../../../../model/change.ts";
import { cached, groupBy } from "../../../../model/maps.ts";
import { POSTGREST_CONFIG, SQL_FILE } from "../file-names.ts";
import type { Version } from "../version.ts";
import { type Api, postgrestApi, SUPABASE, supabaseApi } from "./api.ts";
import { IN_SUPABASE_FOLDER, isForOtherEngine, migrationsAmong } from "./migrations.ts";

/** A database that clients talk to directly. */
export interface Database {
  api: Api;
  migrations: string[];
}

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|pyproject\.toml|requirements[^/]*\.txt|Pipfile|pubspec\.yaml|go\.mod|Cargo\.toml|Gemfile)$/;
const SUPABASE_CLIENT =
  /@supabase\/|@nuxtjs\/supabase|supabase[_-](?:flutter|go|py)|(?:^|["'])[ \t]*supabase(?:["'=<>~[:]|[ \t]*(?:[=<>~]|\r?$))/m;
const SUPABASE_SQL = /\bauth"?\."?(?:uid|jwt|role)"?\(\)|\breferences\s+"?auth"?\."?users\b/i;
const SUPABASE_FOLDER = /^(?:(.*?)\/)??supabase\/(?:config\.toml$|migrations\/|schemas\/)/;

/** Says which folder is the root of a database's project, and what serves that database. */
class Roots {
  private readonly version: Version;
  private readonly described: Map<string, string[]>;
  private readonly withSupabase: Set<string>;
  private readonly apis = new Map<string, Api | undefined>();

  constructor(version: Version) {
    const exists = (path: string): boolean => version.read(path).kind !== "absent";
    const describing = version.paths.filter(
      (path) => MANIFEST.test(path) || POSTGREST_CONFIG.test(path),
    );
    this.version = version;
    // A config in a folder of its own serves the project around that folder.
    this.described = groupBy(describing, (path) =>
      posix.dirname(
        MANIFEST.test(path)
          ? path
          : path.replace(
              /(?:^|(?<=\/))(?:postgrest|config|conf|docker|deploy|infra)\/(?=[^/]+$)/,
              "",
            ),
      ),
    );
    this.withSupabase = new Set(
      version.paths
        .filter((path) => SUPABASE_FOLDER.test(path) && exists(path))
        .map((path) => SUPABASE_FOLDER.exec(path)?.[1] ?? "."),
    );
  }

  private textsIn(folder: string, name: RegExp): string[] {
    return (this.described.get(folder) ?? [])
      .filter((path) => name.test(path))
      .flatMap((path) => textOf(this.version.read(path)) ?? []);
  }

  apiOf(folder: string): Api | undefined {
    return cached(this.apis, folder, () => {
      const path = posix.join(folder, "supabase/config.toml");
      const config = textOf(this.version.read(path));
      if (config !== undefined) return supabaseApi(path, config);
      const isSupabase =
        this.withSupabase.has(folder) ||
        this.textsIn(folder, MANIFEST).some((text) => SUPABASE_CLIENT.test(text));
      const own = postgrestApi(this.textsIn(folder, POSTGREST_CONFIG));
      if (own) return { ...own, isSupabase: own.isSupabase || isSupabase };
      return isSupabase ? SUPABASE : undefined;
    });
  }

  /** A package with a manifest of its own may have a database of its own. */
  of(path: string): string {
    const inSupabase = SUPABASE_FOLDER.exec(path);
    if (inSupabase) return inSupabase[1] ?? ".";
    let folder = posix.dirname(path);
    while (folder !== "." && !this.apiOf(folder) && this.textsIn(folder, MANIFEST).length === 0)
      folder = posix.dirname(folder);
    return folder;
  }
}

export function databasesOf(version: Version): Database[] {
  const files = version.paths.filter(
    (path) => SQL_FILE.test(path) && version.read(path).kind !== "absent",
  );
  if (files.length === 0) return [];
  const roots = new Roots(version);
  const text = (path: string): string => textOf(version.read(path)) ?? "";
  return [...groupBy(files, (path) => roots.of(path))].flatMap(([root, paths]) => {
    const migrations = migrationsAmong(paths, root).filter(
      (path) => !isForOtherEngine(path, text(path)),
    );
    const api =
      roots.apiOf(root) ??
      (migrations.some((path) => IN_SUPABASE_FOLDER.test(path) || SUPABASE_SQL.test(text(path)))
        ? SUPABASE
        : undefined);
    return api && migrations.length > 0 ? [{ api, migrations }] : [];
  });
}
