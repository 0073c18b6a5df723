import type { Node, RangeVar } from "libpg-query";
import { listIn } from "./api.ts";
import { type Catalog, type Place, relationOf } from "./catalog.ts";
import { type Grants, TABLE_PRIVILEGES } from "./grants.ts";
import { as, type Body, type Kind, optionOf, rolesOf, wordsOf } from "./nodes.ts";

export interface Step {
  catalog: Catalog;
  place: Place;
  text: string;
  /** It stands in a block, which as a rule first asks whether the object exists. */
  isInBlock: boolean;
}

export const ENABLES = /\benable\s+row\b/i;

function create(relation: RangeVar | undefined, { catalog, place }: Step): void {
  if (!relation || relation.relpersistence === "t") return;
  const table = catalog.declare(relation);
  // A second `create` describes the same table again, as a schema file does beside migrations.
  if (table.security !== "unknown") return;
  table.security = catalog.guards.size > 0 ? "on" : "never-on";
  table.place = place;
}

function grant(statement: Body<"GrantStmt">, targets: Grants[], all: string[]): void {
  const { is_grant: isGrant = false, grant_option: isOfOption, privileges, grantees } = statement;
  if (!isGrant && isOfOption) return;
  const named = privileges?.flatMap((node) => {
    const { priv_name: name, cols } = as("AccessPriv", node) ?? {};
    // Revoking a column leaves the rest of the table.
    return cols && !isGrant ? [] : (name ?? all);
  });
  for (const grants of targets) grants.change(isGrant, rolesOf(grantees), named ?? all);
}

const EFFECTS: { [K in Kind]?: (statement: Body<K>, step: Step) => void } = {
  // PostgREST serves a partition only through its parent.
  CreateStmt: ({ relation, partbound }, step) => create(partbound ? undefined : relation, step),
  CreateTableAsStmt: ({ into, objtype }, step) =>
    create(objtype === "OBJECT_TABLE" ? into?.rel : undefined, step),
  SelectStmt: ({ intoClause }, step) => create(intoClause?.rel, step),

  AlterTableStmt({ relation, cmds = [], missing_ok: mayLack }, { catalog, place }) {
    for (const command of cmds) {
      const kind = as("AlterTableCmd", command)?.subtype;
      if (kind === "AT_EnableRowSecurity" && (!mayLack || catalog.find(relation)))
        Object.assign(catalog.table(relation), { security: "on", place });
      if (kind === "AT_DisableRowSecurity")
        Object.assign(catalog.table(relation), { security: "turned-off", place });
    }
  },

  RenameStmt({ renameType, relation, subname = "", newname = "" }, { catalog }) {
    const table = catalog.find(relation);
    const policy = table?.policies.get(subname);
    if (renameType === "OBJECT_TABLE") catalog.move(table, { name: newname });
    if (renameType === "OBJECT_POLICY" && table && policy) {
      table.policies.delete(subname);
      table.policies.set(newname, policy);
    }
    if (renameType === "OBJECT_SCHEMA") {
      for (const one of catalog.tablesIn(subname)) catalog.move(one, { schema: newname });
      catalog.schemas.set(newname, catalog.schema(subname));
      catalog.schemas.delete(subname);
    }
  },

  AlterObjectSchemaStmt({ objectType, relation, newschema = "" }, { catalog }) {
    if (objectType === "OBJECT_TABLE") catalog.move(catalog.find(relation), { schema: newschema });
  },

  DropStmt({ removeType, objects = [] }, { catalog }) {
    for (const words of objects.map(wordsOf)) {
      const name = words.at(-1) ?? "";
      if (removeType === "OBJECT_TABLE") catalog.drop(catalog.find(relationOf(words)));
      if (removeType === "OBJECT_POLICY")
        catalog.find(relationOf(words.slice(0, -1)))?.policies.delete(name);
      if (removeType === "OBJECT_EVENT_TRIGGER") catalog.guards.delete(name);
      if (removeType === "OBJECT_SCHEMA")
        for (const table of catalog.tablesIn(name)) catalog.drop(table);
    }
  },

  CreatePolicyStmt(statement, { catalog, place, isInBlock }) {
    const { policy_name: name = "", cmd_name: command = "all" } = statement;
    const { policies } = catalog.table(statement.table);
    if (isInBlock && policies.has(name)) return;
    policies.set(name, {
      command,
      roles: rolesOf(statement.roles),
      isPermissive: !!statement.permissive,
      usingClause: statement.qual,
      check: statement.with_check,
      place,
    });
  },

  AlterPolicyStmt({ policy_name: name = "", table, roles, qual, with_check }, { catalog, place }) {
    const policy = catalog.find(table)?.policies.get(name);
    if (!policy) return;
    policy.roles = roles ? rolesOf(roles) : policy.roles;
    policy.usingClause = qual ?? policy.usingClause;
    policy.check = with_check ?? policy.check;
    policy.place = place;
  },

  GrantStmt(statement, { catalog }) {
    const { objtype, targtype, objects = [] } = statement;
    if (objtype === "OBJECT_SCHEMA")
      grant(
        statement,
        wordsOf(objects).map((name) => catalog.schema(name).usage),
        ["usage"],
      );
    if (objtype !== "OBJECT_TABLE") return;
    const tables =
      targtype === "ACL_TARGET_ALL_IN_SCHEMA"
        ? wordsOf(objects).flatMap((name) => catalog.tablesIn(name))
        : objects.map((node) => catalog.table(as("RangeVar", node)));
    grant(
      statement,
      tables.map(({ grants }) => grants),
      TABLE_PRIVILEGES,
    );
  },

  AlterDefaultPrivilegesStmt({ options, action }, { catalog }) {
    if (action?.objtype !== "OBJECT_TABLE") return;
    const named = wordsOf(optionOf(options, "schemas"));
    const schemas = named.length > 0 ? named : catalog.api.schemas;
    grant(
      action,
      schemas.map((name) => catalog.schema(name).defaults),
      TABLE_PRIVILEGES,
    );
  },

  VariableSetStmt({ name, args }, { catalog }) {
    if (name !== "search_path") return;
    const schemas = wordsOf(args).filter((schema) => schema && schema !== "$user");
    catalog.searchPath = schemas.length > 0 ? schemas : ["public"];
  },

  AlterRoleSetStmt({ setstmt }, { catalog }) {
    if (setstmt?.name === "pgrst.db_schemas" && setstmt.args)
      catalog.api.schemas = wordsOf(setstmt.args).flatMap(listIn);
  },

  CreateFunctionStmt({ funcname, options, parameters = [] }, { catalog, text }) {
    catalog.routines.set(wordsOf(funcname).at(-1) ?? "", {
      definition: text,
      body: wordsOf(optionOf(options, "as"))[0] ?? "",
      language: wordsOf(optionOf(options, "language"))[0]?.toLowerCase() ?? "sql",
      parameters: parameters.map((node) => as("FunctionParameter", node)?.name ?? ""),
    });
  },

  CreateEventTrigStmt({ trigname = "", eventname, funcname }, { catalog }) {
    const body = catalog.routines.get(wordsOf(funcname).at(-1) ?? "")?.body ?? "";
    if (eventname === "ddl_command_end" && ENABLES.test(body)) catalog.guards.add(trigname);
  },
};

/** Does to the catalog what the statement does to the database. */
export function applyEffect(node: Node, step: Step): void {
  for (const [kind, statement] of Object.entries(node))
    EFFECTS[kind as Kind]?.(statement as never, step);
}
