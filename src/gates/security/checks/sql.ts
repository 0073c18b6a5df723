import { argumentsOf, type Program } from "../../../flow/index.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick, Site } from "../rule.ts";
import { holdsText, isBuiltText, isRecord, itemsOf } from "./values.ts";

const STATEMENT = regexWith("is")`
  ^[\s(\0]*(?:--[^\n]*\n\s*)*(?:select\s(?:.*\sfrom\b|.*\0)|with\s.*\sas\s*\(
  |(?:insert|replace)\s+(?:or \w+ )?into\s|update\s.*\sset\s|delete\s+from\s
  |(?:create|drop|alter|truncate)\s+(?:unique\s+)?
  (?:table|index|schema|database|user|role|view)\s)
`;
const DATABASE = regex`
  \b(?:db|database|pool|conn|connection|cursor|cur|pg|mysql2?|sqlite3?|postgres|psycopg2?|asyncpg
  |knex|sequelize|prisma|sql|tx|trx|data source)\b
`;
/** These have `query`, `raw` or `exec` methods too, for other languages than SQL. */
const OTHER_STORE = regex`
  \b(?:mongo\w*|redis|dynamo\w*|firestore|firebase|chroma\w*|vector\w*|pinecone|convex|ctx db
  |graphql|apollo|zod|valibot)\b
`;

function queriesOf({ call }: Site, program: Program, keys: string[]): Node[] {
  const first = call && call.form !== "tag" ? program.argument(call, 0, ...keys) : undefined;
  if (!first) return [];
  return isRecord(program, first)
    ? keys.flatMap((key) => program.partOf(first, [key]) ?? [])
    : [first];
}

/**
 * Any function that is named like a way to run a query, when it is given text that reads as SQL.
 */
export const sqlText: Pick = (site, program) =>
  queriesOf(site, program, ["text", "sql", "query"]).filter((value) =>
    holdsText(program, value, STATEMENT),
  );

/** The query, whatever it reads like, when the receiver is known or named as an SQL database. */
export const queryToDatabase: Pick = (site, program) => {
  const owner = wordsOf(`${site.name} ${site.head.text}`);
  const isDatabase =
    DATABASE.test(owner) &&
    !OTHER_STORE.test(owner) &&
    !/^(?:express|hono|String)\b/.test(site.name);
  return isDatabase ? queriesOf(site, program, ["text", "sql"]) : [];
};

const DRIVER = regex`
  ^(?:pg|pg-promise|mysql2?(?:\/promise)?|mariadb|sqlite3?|better-sqlite3|bun:sqlite|libsql|mssql
  |@libsql\/client|oracledb|sequelize|typeorm|@mikro-orm\/\w+|@neondatabase\/serverless|duckdb
  |@planetscale\/database|@vercel\/postgres|psycopg2?|asyncpg|pymysql|MySQLdb|aiomysql|aiosqlite
  |pyodbc|pymssql|cx_Oracle|peewee|databases
  |DataSource|EntityManager|QueryRunner|Repository|Pool|PoolClient|Sequelize)(?=[.(])
`;
/** The steps from a driver to a connection. Past any other, as `prepare()`, arguments are bound. */
const LEADS_TO_CONNECTION = regex`
  ^(?:\(\)|\.(?:\w*(?:Pool|Client|Connection|Database|DatabaseSync|Request|Transaction|Manager)
  |Sequelize|DataSource|\w*QueryRunner|\w*Repository|MikroORM|init|em|fork|manager|verbose|cached
  |open|connect|connector|connection|promise|request|input|transaction|acquire|cursor|create_pool
  |db|sql))*\.\w+$
`;
const CLAUSE = regexWith("i")`
  \s(?:where|order by|group by|limit|values|join)\s
  |^\s*(?:call|exec|pragma|show|describe|explain|copy|grant|merge|attach)\s
`;

/** The query of a known driver, or a piece of SQL given to something named as a database. */
export const queryToDriver: Pick = (site, program) => {
  const driver = DRIVER.exec(site.name)?.[0];
  if (driver === undefined)
    return queryToDatabase(site, program).filter((value) => holdsText(program, value, CLAUSE));
  if (!LEADS_TO_CONNECTION.test(site.name.slice(driver.length))) return [];
  // A batch is a list of statements, each with its own bound values.
  return queriesOf(site, program, ["text", "sql", "query"])
    .flatMap((value) => itemsOf(program, value))
    .flatMap((item) => (isRecord(program, item) ? (program.partOf(item, ["sql"]) ?? []) : [item]))
    .filter((query) => program.call(program.resolve(query))?.form !== "tag");
};

export const inSqlTemplate: Condition = ({ node }) => node.parent?.kind === "template_substitution";

export const givenBuiltText: Condition = ({ call }, program) =>
  isBuiltText(program, argumentsOf(call)[0]);

export const givenNoRecord: Condition = ({ call }, program) =>
  !isRecord(program, argumentsOf(call)[0]);

/** Go's drivers may take a context, and then a pointer to the result, before the query. */
function afterContext({ call, name }: Site): Node[] {
  const given = argumentsOf(call).filter(
    ({ text }, at) => at > 0 || !/ctx|context|^c$/i.test(text),
  );
  const hasTarget =
    /\.(?:Get|Select)(?:Context)?$/.test(name) &&
    given.length > 1 &&
    !/^["`]/.test(given[0]?.text ?? "");
  return given.slice(Number(hasTarget)).slice(0, 1);
}

const PREPARED = /\b(?:prepare\w*|stmt)\b/;
const QUERY_BUILDER = /\b(?:gorm|squirrel|sq|bun|xorm)\b/;

export const onQueryBuilder: Condition = ({ name, head }) => {
  // The arguments of earlier calls in a chain say nothing about its receiver.
  const owner = wordsOf(`${name.replace(/\.\w+$/, "")} ${/^[\w.]*(?=\.)/.exec(head.text)}`);
  return (
    (DATABASE.test(owner) || QUERY_BUILDER.test(owner)) &&
    !OTHER_STORE.test(owner) &&
    !PREPARED.test(owner)
  );
};

export const statementAfterContext: Pick = (site, program) =>
  afterContext(site).filter((value) => holdsText(program, value, STATEMENT));

export const queryAfterContext: Pick = (site, program) => {
  const isLookUp = site.name.endsWith(".Get") && !site.head.parent?.text.includes("&");
  return !isLookUp && onQueryBuilder(site, program) ? afterContext(site) : [];
};

/** GORM takes a text in the place of a key for a condition. */
export const inlineCondition: Pick = (site, program) => {
  const [target, condition] = argumentsOf(site.call);
  return condition && target?.text.startsWith("&") && onQueryBuilder(site, program)
    ? [condition]
    : [];
};
