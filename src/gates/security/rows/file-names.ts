export const SQL_FILE = /\.(?:pg|p)?sql$/i;
export const FIREBASE_RULES = /\.rules$/;
export const REALTIME_RULES = /(?:^|\/)[^/]*(?:rules|database)[^/]*\.json$/;
const SUPABASE_CONFIG = /(?:^|\/)supabase\/config\.toml$/;
export const POSTGREST_CONFIG =
  /(?:^|\/)(?:[^/]+\.conf|postgrest[^/]*\.(?:config|cfg|ini|env)|(?:docker-)?compose[^/]*\.ya?ml|\.env[^/]*)$/;

/** Manifests are left out: a new dependency does not make the old tables the change's. */
export const bearsOnRows = (path: string): boolean =>
  [SQL_FILE, FIREBASE_RULES, REALTIME_RULES, SUPABASE_CONFIG, POSTGREST_CONFIG].some((name) =>
    name.test(path),
  );
