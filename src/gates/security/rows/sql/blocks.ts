import { type Node, parsePlPgSQLSync } from "libpg-query";
import type { Catalog } from "./catalog.ts";
import { loopRows, type Row } from "./loop-rows.ts";
import { statementsOf } from "./parser.ts";
import { type Names, selected, type Value } from "./values.ts";

interface Expression {
  PLpgSQL_expr: { query: string };
}

/** The fields of PL/pgSQL's nodes that are read here. The package has no types for them. */
interface Fields {
  refname?: string;
  default_val?: Expression;
  fields?: { name: string }[];
  varno?: number;
  var?: Tagged;
  expr?: Expression;
  query?: Expression;
  sqlstmt?: Expression;
  body?: Tagged[];
  then_body?: Tagged[];
  elsif_list?: Tagged[];
  stmts?: Tagged[];
  else_body?: Tagged[];
  case_when_list?: Tagged[];
  else_stmts?: Tagged[];
  datums?: Tagged[];
  action?: Tagged;
}
type Tagged = Record<string, Fields>;

/** What a block does to the world around it. */
export interface Host {
  catalog: Catalog;
  run(sql: string, names: Names): void;
  /** Hears of an `execute` whose text is not known, with all that it may be built from. */
  cannotRun(expression: string): void;
}

const fieldsOf = (node: Tagged | undefined): Fields => Object.values(node ?? {})[0] ?? {};
const sqlOf = (expression: Expression | undefined): string => expression?.PLpgSQL_expr.query ?? "";
const nodeOf = (sql: string): Node | undefined => statementsOf(sql)[0]?.node;

/** Follows a PL/pgSQL body. Every branch counts, since most only ask whether the work is done. */
class Block {
  private readonly host: Host;
  private readonly names: Map<string, Value>;
  private readonly variables: Fields[];
  /** The expression last assigned to each variable. */
  private readonly sources = new Map<string, string>();

  constructor(host: Host, variables: Fields[], given: Names) {
    this.host = host;
    this.variables = variables;
    this.names = new Map(given);
    for (const { refname, default_val: initial } of variables)
      if (refname && initial) this.assign(refname, sqlOf(initial));
  }

  private value(expression: string): Value {
    return selected(nodeOf(`select ${expression}`), this.names);
  }

  private assign(name: string, expression: string): void {
    this.names.set(name, this.value(expression));
    this.sources.set(name, expression);
  }

  /** A loop over unknown rows runs once, with its variables unknown. */
  private loop(variable: Fields, rows: Row[] | undefined, body: Tagged[] | undefined): void {
    const { refname = "", fields = [{ name: refname }] } = variable;
    for (const row of rows ?? [[]]) {
      for (const [at, { name }] of fields.entries()) this.names.set(name, row[at]?.[1]);
      for (const [column, value] of row) this.names.set(`${refname}.${column}`, value);
      this.follow(body);
      for (const [column] of row) this.names.delete(`${refname}.${column}`);
    }
  }

  private execute(expression: string): void {
    const sql = this.value(expression);
    if (typeof sql === "string") this.host.run(sql, new Map());
    else this.host.cannotRun(this.sources.get(expression) ?? expression);
  }

  private step(kind: string, fields: Fields): void {
    const variable = this.variables[fields.varno ?? 0] ?? {};
    const [expression, query] = [sqlOf(fields.expr), sqlOf(fields.query)];
    if (kind === "execsql") this.host.run(sqlOf(fields.sqlstmt), this.names);
    else if (kind === "perform" || kind === "call") this.host.run(expression, this.names);
    else if (kind === "dynexecute") this.execute(query);
    else if (kind === "assign")
      this.assign(variable.refname ?? "", expression.replace(/^[^=]*=/, ""));
    else if (kind === "fors")
      this.loop(
        fieldsOf(fields.var),
        loopRows(nodeOf(query), this.host.catalog, this.names),
        fields.body,
      );
    else if (kind === "foreach_a") {
      const items = this.value(expression);
      const rows = Array.isArray(items) ? items.map((item): Row => [["", item]]) : undefined;
      this.loop(variable, rows, fields.body);
    } else {
      const { body, then_body, elsif_list, stmts, else_body, case_when_list, else_stmts } = fields;
      for (const part of [
        body,
        then_body,
        elsif_list,
        stmts,
        else_body,
        case_when_list,
        else_stmts,
      ])
        this.follow(part);
    }
  }

  follow(statements: Tagged[] = []): void {
    for (const [tag, fields] of statements.flatMap((one) => Object.entries(one)))
      this.step(tag.replace("PLpgSQL_stmt_", ""), fields);
  }
}

/** Runs a `do` statement or a function's definition. False if its body cannot be parsed. */
export function runBlock(definition: string, given: Names, host: Host): boolean {
  let routine: Fields;
  try {
    routine = fieldsOf(
      (parsePlPgSQLSync(definition) as { plpgsql_funcs?: Tagged[] }).plpgsql_funcs?.[0],
    );
  } catch {
    // This parser's syntax errors have no class of their own.
    return false;
  }
  if (!routine.action) return false;
  new Block(host, (routine.datums ?? []).map(fieldsOf), given).follow([routine.action]);
  return true;
}
