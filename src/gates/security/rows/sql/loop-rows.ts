import type { Node } from "libpg-query";
import { type Catalog, nameOf, type Table } from "./catalog.ts";
import { as, wordsOf } from "./nodes.ts";
import { evaluate, type Names, type Value } from "./values.ts";

export type Row = [column: string, value: Value][];

function rowOf(table: Table): Row {
  const { schema, name, security } = table;
  const columns = (names: string, value: Value): Row => names.split(" ").map((one) => [one, value]);
  return [
    ...columns("schemaname table_schema nspname relnamespace", schema),
    ...columns("tablename table_name relname", name),
    ...columns("rowsecurity relrowsecurity", security === "on"),
    ["table_type", "BASE TABLE"],
    ["relkind", "r"],
    ["oid", nameOf(table)],
  ];
}

const unnested = (node: Node | undefined, names: Names): Value => {
  const call = as("FuncCall", node);
  return wordsOf(call?.funcname).at(-1) === "unnest" ? evaluate(call?.args?.[0], names) : undefined;
};

function rowsFrom(source: Node | undefined, catalog: Catalog, names: Names): Row[] | undefined {
  const join = as("JoinExpr", source);
  if (join) return rowsFrom(join.larg, catalog, names) ?? rowsFrom(join.rarg, catalog, names);
  const tables = [...catalog.tables.values()];
  const view = as("RangeVar", source)?.relname ?? "";
  if (["pg_tables", "pg_class", "tables"].includes(view)) return tables.map(rowOf);
  if (view === "pg_policies")
    return tables.flatMap((table) =>
      [...table.policies].map(
        ([name, { command }]): Row => [
          ...rowOf(table),
          ["policyname", name],
          ["cmd", command.toUpperCase()],
        ],
      ),
    );
  const { functions, alias } = as("RangeFunction", source) ?? {};
  const items = unnested(as("List", functions?.[0])?.items?.[0], names);
  const column = wordsOf(alias?.colnames)[0] ?? alias?.aliasname ?? "unnest";
  return Array.isArray(items) ? items.map((item) => [[column, item]]) : undefined;
}

/** The rows of a query over a list of literals, or over the catalog's tables or policies. */
export function loopRows(
  query: Node | undefined,
  catalog: Catalog,
  names: Names,
): Row[] | undefined {
  const { fromClause, whereClause, targetList = [], valuesLists } = as("SelectStmt", query) ?? {};
  if (valuesLists)
    return valuesLists.map((list) =>
      (as("List", list)?.items ?? []).map((item, at) => [`column${at + 1}`, evaluate(item, names)]),
    );
  const targets = targetList.map((node) => as("ResTarget", node) ?? {});
  const items = unnested(targets[0]?.val, names);
  if (Array.isArray(items)) return items.map((item) => [[targets[0]?.name ?? "unnest", item]]);

  const rows = rowsFrom(fromClause?.[0], catalog, names);
  const result: Row[] = [];
  for (const row of rows ?? []) {
    const scope = new Map([...names, ...row]);
    const isChosen = whereClause ? evaluate(whereClause, scope) : true;
    if (isChosen === undefined) return undefined;
    const columns = targets.flatMap(({ name, val }): Row => {
      const fields = as("ColumnRef", val)?.fields;
      if (as("A_Star", fields?.at(-1))) return row;
      return [[name ?? wordsOf(fields).at(-1) ?? "", evaluate(val, scope)]];
    });
    if (isChosen) result.push(columns);
  }
  return rows && result;
}
