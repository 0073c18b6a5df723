import { posix } from "node:path";
import { isTestFile } from "../../../../languages/index.ts";
import { compareText } from "../../../../model/finding.ts";
import { regexWith } from "../../../../model/regex.ts";

const OF_THE_CLI = /(?:^|\/)supabase\/migrations\/[^/]+$/;
export const IN_SUPABASE_FOLDER = /(?:^|\/)supabase\//;
const IN_MIGRATIONS = /(?:^|\/)(?:migrations?|migrate|drizzle|supabase\/schemas)\//;
const NEVER_DEPLOYED = regexWith("i")`
  (?:^|\/)(?:docs?|tests?|archived?|backups?|seeds?|snippets|revert|verify|rollbacks?|down)\/
  |(?:^|[\/.])(?:undo|test|example)\.\w+$|(?:^|[\/._-])(?:down|rollback)\.\w+$
  |(?:^|\/)(?:U\d[\d._]*__|rollback)[^\/]*$
`;
const OTHER_ENGINE = /(?:^|[/.])(?:sqlite3?|mysql|mariadb|mssql|clickhouse|duckdb|d1|turso)[/._-]/i;
const OTHER_DIALECT =
  /\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?[`[]|\b(?:key autoincrement|auto_increment)\b|\)\s*engine\s*=|^pragma\s/im;
const SEED = /(?:^|\/)seed[^/]*$/;
const DOWN_SECTION = /^--\s*(?:migrate:down|\+(?:goose|migrate) down|down migration\s*$)/im;

/** Without the part that undoes it. */
export const upwardPart = (text: string): string => text.slice(0, DOWN_SECTION.exec(text)?.index);

export const isForOtherEngine = (path: string, text: string): boolean =>
  !IN_SUPABASE_FOLDER.test(path) &&
  (OTHER_ENGINE.test(path) || OTHER_DIALECT.test(text.replace(/--.*/g, "")));

/** A whole schema comes before the numbered steps, and loose scripts after them. */
function stageOf(path: string): number {
  if (/(?:^|\/)supabase\/schemas\//.test(path)) return 0;
  if (IN_MIGRATIONS.test(path) || /^V?\d/.test(posix.basename(path))) return 1;
  return /schema|init|setup|create|tables|structure/i.test(posix.basename(path)) ? 0 : 2;
}

const padded = (path: string): string => path.replace(/\d+/g, (digits) => digits.padStart(20, "0"));

/** Supabase sorts its migrations as text; most other tools sort by number. */
const keyOf = (path: string): string =>
  `${stageOf(path)}${OF_THE_CLI.test(path) ? path : padded(path)}`;

/** Those of a database's SQL files that are applied to it, in their order. */
export function migrationsAmong(paths: string[], root: string): string[] {
  const hasCli = paths.some((path) => OF_THE_CLI.test(path));
  const isApplied = (path: string): boolean => {
    if (OF_THE_CLI.test(path)) return !/\.down\.\w+$/.test(path);
    const inner = posix.relative(root, path);
    if (NEVER_DEPLOYED.test(inner)) return false;
    const isLoose = hasCli && (!IN_SUPABASE_FOLDER.test(inner) || SEED.test(inner));
    return IN_MIGRATIONS.test(inner) || !isLoose;
  };
  if (isTestFile(posix.join(root, "schema.sql"))) return [];
  return paths.filter(isApplied).sort((a, b) => compareText(keyOf(a), keyOf(b)));
}
