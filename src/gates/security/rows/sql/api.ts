import { parse as parseToml, TomlError } from "smol-toml";

/** What a database serves to clients. */
export interface Api {
  isSupabase: boolean;
  schemas: string[];
  anonymousRole: string;
  /** Set where the config that names the schemas cannot be parsed. */
  brokenConfig?: string;
}

export const SUPABASE: Api = {
  isSupabase: true,
  schemas: ["public", "graphql_public"],
  anonymousRole: "anon",
};

export const clientRolesOf = ({ isSupabase, anonymousRole }: Api): string[] =>
  isSupabase ? [anonymousRole, "authenticated"] : [anonymousRole];

export const listIn = (setting: string): string[] => setting.match(/[^\s,"']+/g) ?? [];

export function supabaseApi(path: string, text: string): Api {
  try {
    const { api } = parseToml(text) as { api?: { enabled?: unknown; schemas?: unknown } };
    if (api?.enabled === false) return { ...SUPABASE, schemas: [] };
    return Array.isArray(api?.schemas)
      ? { ...SUPABASE, schemas: api.schemas.map(String) }
      : SUPABASE;
  } catch (error) {
    if (error instanceof TomlError) return { ...SUPABASE, brokenConfig: path };
    throw error;
  }
}

/** A setting as PostgREST's own file, a Compose file or an env file writes it. */
function settingIn(text: string, name: string): string | undefined {
  const line = new RegExp(
    String.raw`^[ \t"'-]*(?:export )?(?:PGRST_)?${name}["']?[ \t]*[=:]([^#\n]*)`,
    "im",
  );
  const value = line.exec(text)?.[1]?.replace(/\$\{\w+:?-([^}]*)\}/g, "$1");
  return value?.includes("$") ? undefined : value;
}

export function postgrestApi(texts: string[]): Api | undefined {
  const text = texts.join("\n");
  const isServed = /^[ \t"'-]*(?:PGRST_DB_|db-(?:uri|schemas?|anon-role)\b|image:.*\bpostgrest\b)/m;
  if (!isServed.test(text)) return undefined;
  const first = (name: string): string | undefined =>
    texts.map((one) => settingIn(one, name)).find((value) => value !== undefined);
  return {
    isSupabase: /image:.*\bsupabase\//.test(text),
    schemas: listIn(first("db[-_]schemas?") ?? "public"),
    anonymousRole: listIn(first("db[-_]anon[-_]role") ?? "")[0] ?? "anon",
  };
}
