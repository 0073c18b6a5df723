import {
  argumentsOf,
  type Call,
  lastKey,
  type Program,
  type Project,
} from "../../../flow/index.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";
import { tightened } from "../prefilter.ts";
import type { Confirmation, Pick, Site } from "../rule.ts";

const MONGO_DRIVERS = ["mongoose", "mongodb", "pymongo", "flask_pymongo", "motor", "mongoengine"];
/** Each takes the operators out of all requests, or out of all filters. */
const MONGO_SANITIZERS = ["express-mongo-sanitize", "sanitizeFilter"];

export function filesNaming(
  project: Project,
  program: Program,
  word: string,
  following?: string,
): Program[] {
  const { programs } = project.mentioning(program, { word, types: [word], following });
  return program.text.includes(word) ? [program, ...programs] : programs;
}

/** A method of the project's own is followed to the query that it makes, if any. */
export const callsLibrary: Confirmation = ({ node }, _, { ask }) => !ask.runsOwnCode(node);

export const usesOpenMongo: Confirmation = ({ node }, program, { ask, project }) => {
  if (ask.runsOwnCode(node)) return false;
  const isNamed = (word: string): boolean => filesNaming(project, program, word).length > 0;
  const isMongo = program.mentions(/[Mm]ongo/) || MONGO_DRIVERS.some(isNamed);
  return isMongo && !MONGO_SANITIZERS.some(isNamed);
};

const NO_COLLECTION = /^(?:_|\$|R|lodash|underscore|ramda|jquery|cheerio|re|os|Object|Array)\b/;

export const mongoFilter: Pick = ({ call, name }, program) => {
  const receiver = call && program.method(call)?.receiver;
  if (!call || !receiver || NO_COLLECTION.test(name) || isNamespace(program, receiver.text))
    return [];
  const filter = program.argument(call, lastKey(name) === "distinct" ? 1 : 0, "filter");
  const isOnList = program.expr(program.resolve(receiver)).is === "list";
  return filter && !isOnList && !program.functionAt(filter) ? [filter] : [];
};

const STORE = regexWith("i")`
  prisma|(?<![a-z])(?:db|tx|trx|em|session)\b|database|knex|supabase|repo(?:sitory)?\b|collection
  |model|drizzle|sequelize|mongo|firestore|\.objects\b|\.query\b
`;
const DATABASE_LIBRARY = regex`
  ^(?:@prisma|knex|drizzle-orm|mongoose|mongodb|pymongo|sequelize|typeorm|@supabase|firebase)
  |\.(?:collection|model|getRepository)\(|\.objects\b
`;
const CLASS = /(?:^|[.#])[A-Z][a-z]\w*$/;
const NO_MODEL =
  /^(?:Object|Reflect|Array|Promise)$|(?:Service|Controller|Client|Api|Schema|Form|Serializer)$/;
const LOADS = /(?:^|\.)(?:find\w*|get|get_object_or_404|\w+_or_404|first|one|scalar\w*|build)$/;

/** As with `import * as Ref`, whose `update` is a module's function. */
const isNamespace = (program: Program, name: string): boolean =>
  program.text.includes(`import * as ${name} `);

function isModel(program: Program, node: Node): boolean {
  const { text } = program.dialect.unwrap(node);
  return CLASS.test(text) && !NO_MODEL.test(text) && !isNamespace(program, text);
}

/** A table, a model or a connection. */
function isStore(program: Program, node: Node): boolean {
  const chain = node.text.replace(/\([\s\S]*?\)/g, "()");
  const isSigned = STORE.test(chain) || DATABASE_LIBRARY.test(program.nameOf(node));
  const head = /^[\w$]+/.exec(node.text)?.[0] ?? "";
  return !NO_MODEL.test(head) && !NO_MODEL.test(node.text) && (isSigned || isModel(program, node));
}

const tightCode = (program: Program): string => tightened(program.text);

function isSaved(program: Program, { text }: Node): boolean {
  const code = program.shared(tightCode);
  return [`${text}.save(`, `.save(${text})`, `session.add(${text})`, `db.add(${text})`].some(
    (call) => code.includes(call),
  );
}

/** A record that was loaded from a store, or is about to be saved. */
function isStoredRecord(program: Program, node: Node): boolean {
  if (/^(?:req(?:uest)?\.user|current_user|g\.user)$/.test(node.text)) return true;
  const call = program.call(program.resolve(node));
  if (!call) return false;
  const receiver = program.method(call)?.receiver;
  if (!receiver)
    return (
      LOADS.test(call.callee.text) || (isModel(program, call.callee) && isSaved(program, node))
    );
  return LOADS.test(call.callee.text) && isStore(program, receiver);
}

const isCollection = (program: Program, node: Node): boolean =>
  /^(?:(?:Weak)?(?:Set|Map)|set|dict)\(\)$/.test(program.nameOf(node));

const keywordSpreads = (call: Call): Node[] =>
  call.args.filter(({ spread }) => spread === "keys").map(({ value }) => value);

/** What a model's constructor was given, for a record that is saved. */
function constructorArguments(program: Program, record: Node | undefined): Node[] {
  const call = record && program.call(program.resolve(record));
  if (!call || !isModel(program, call.callee)) return [];
  return call.form === "new" ? argumentsOf(call).slice(0, 1) : keywordSpreads(call);
}

/** The methods whose first argument chooses the records, and whose second holds the new values. */
const FILTER_FIRST = /^(?:find\w+And\w+|find_one_and_\w+|(?:update|replace)_?(?:[oO]ne|[mM]any))$/;
const HOLDS_VALUES = ["data", "create", "update", "$set", "$setOnInsert", "defaults"];

function valuesWritten(program: Program, call: Call, method: string): Node[] {
  const given = argumentsOf(call).filter((value) => !program.functionAt(value));
  const isFilterFirst = FILTER_FIRST.test(method) && given.length > 1;
  const records = isFilterFirst ? given.slice(1, 2) : given.slice(0, 2);
  const parts = HOLDS_VALUES.flatMap((key) => {
    const inRecords = records.flatMap((record) => program.partOf(record, [key]) ?? []);
    // To Prisma `data` holds the values. To a model's own `create` it is one column among others.
    const isColumn =
      key === "data" && isModel(program, program.method(call)?.receiver ?? call.callee);
    const keyword = key === "defaults" ? program.argument(call, key) : undefined;
    return isColumn ? [] : [...inRecords, ...(keyword ? [keyword] : [])];
  });
  return [...records, ...parts, ...keywordSpreads(call)];
}

export const writtenRecord: Pick = ({ call }: Site, program) => {
  const method = call && program.method(call);
  if (!call || !method) return [];
  const { name, receiver } = method;
  const [first] = argumentsOf(call);
  if (name === "save" && !first) return constructorArguments(program, receiver);
  // Lists, sets and maps share these names, and do not begin a query.
  if (/^(?:add|set)$/.test(name) && isCollection(program, receiver)) return [];
  if (!isStore(program, receiver) && !isStoredRecord(program, receiver)) return [];
  // Sequelize's list of the columns that may be written.
  if (program.option(call, "fields")) return [];
  return [...constructorArguments(program, first), ...valuesWritten(program, call, name)];
};

/** For `Object.assign(record, values)` and `setattr(record, name, value)`. */
export const assignedToRecord: Pick = ({ call, name }, program) => {
  const [record, ...rest] = argumentsOf(call);
  if (!record || !isStoredRecord(program, record)) return [];
  return name === "setattr" ? rest.slice(0, 1) : rest;
};
