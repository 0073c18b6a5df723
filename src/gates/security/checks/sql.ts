import { argumentsOf, type Program } from "../../../flow/index.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick, Site } from "../rule.ts";
import { holdsText, isBuiltText, isRecord } from "./values.ts";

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

export const inSqlTemplate: Condition = ({ node }) => node.parent?.kind === "template_substitution";

export const givenBuiltText: Condition = ({ call }, program) =>
  isBuiltText(program, argumentsOf(call)[0]);
