export type Engine = "sqlite" | "postgresql" | "mongodb" | "other";

/** How an app reaches its database, as far as its files tell. */
export interface Database {
  tool: string;
  engine: Engine;
  /** The shell line that gives an empty database its tables. */
  migrate?: string;
  /** The variables that lead it to a database of the run. Empty when none was found. */
  env: Record<string, string>;
  /**
   * A shell line that changes nothing, and passes only when `env` does lead there. For settings
   * that are code.
   */
  probe?: string;
}

/** The name in the addresses, until the service has its own. */
export const SERVICE_PORT = "{port:db}";
export const POSTGRES = { host: "127.0.0.1", user: "app", name: "postgres" };
export const POSTGRES_URL =
  `postgresql://${POSTGRES.user}@${POSTGRES.host}:${SERVICE_PORT}/` + `${POSTGRES.name}`;
export const SQLITE_FILE = "{dir}/app.db";

export function engineOf(name: string | undefined): Engine {
  if (/sqlite|turso/.test(name ?? "")) return "sqlite";
  return /postg/.test(name ?? "") ? "postgresql" : "other";
}

export function groupsOf(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? "");
}

export function allSetTo(names: string[], value: string): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, value]));
}
