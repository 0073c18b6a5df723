import type { Node, RangeVar } from "libpg-query";
import type { Span } from "../../../../model/finding.ts";
import { cached } from "../../../../model/maps.ts";
import type { SourceFile } from "../../../findings.ts";
import type { Api } from "./api.ts";
import { Grants } from "./grants.ts";

export interface Place {
  file: SourceFile;
  span: Span;
}

export interface RowPolicy {
  command: string;
  roles: string[];
  isPermissive: boolean;
  usingClause: Node | undefined;
  check: Node | undefined;
  place: Place;
}

export interface Table {
  schema: string;
  name: string;
  /** Stays the same when it is renamed. */
  firstName: string;
  /** `unknown` is for a table that no migration makes, such as one from the dashboard. */
  security: "unknown" | "never-on" | "on" | "turned-off" | "in-doubt";
  /** The statement that left it so. */
  place: Place | undefined;
  grants: Grants;
  policies: Map<string, RowPolicy>;
}

interface Schema {
  usage: Grants;
  /** What its new tables start with. */
  defaults: Grants;
}

export interface Routine {
  definition: string;
  body: string;
  language: string;
  parameters: string[];
}

/** SQL whose effect is not known, and the tables that it may have closed. */
export interface Doubt {
  place: Place;
  text: string;
  reason: string;
  tables: Table[];
}

export const nameOf = ({ schema, name }: Pick<Table, "schema" | "name">): string =>
  `${schema}.${name}`;

export function relationOf(words: string[]): RangeVar {
  return { relname: words.at(-1), schemaname: words.at(-2) };
}

/** What the migrations so far have made of a database. */
export class Catalog {
  readonly api: Api;
  readonly tables = new Map<string, Table>();
  readonly schemas = new Map<string, Schema>();
  readonly routines = new Map<string, Routine>();
  /** The event triggers that turn row security on for each new table. */
  readonly guards = new Set<string>();
  readonly doubts: Doubt[] = [];
  searchPath = ["public"];

  constructor(api: Api) {
    this.api = { ...api };
  }

  schema(name: string): Schema {
    const isGivenByName = this.api.isSupabase && name === "public";
    return cached(this.schemas, name, () => ({
      usage: new Grants(isGivenByName),
      defaults: new Grants(isGivenByName),
    }));
  }

  tablesIn(schema: string | undefined): Table[] {
    return [...this.tables.values()].filter((table) => table.schema === schema);
  }

  find({ schemaname, relname = "" }: RangeVar = {}): Table | undefined {
    return (schemaname ? [schemaname] : this.searchPath)
      .map((schema) => this.tables.get(nameOf({ schema, name: relname })))
      .find((table) => table);
  }

  /** The table of this name in the schema where a new one would go. */
  declare({ schemaname, relname: name = "" }: RangeVar = {}): Table {
    const schema = schemaname ?? this.searchPath[0] ?? "public";
    return cached(this.tables, nameOf({ schema, name }), () => ({
      schema,
      name,
      firstName: nameOf({ schema, name }),
      security: "unknown",
      place: undefined,
      grants: this.schema(schema).defaults.copy(),
      policies: new Map(),
    }));
  }

  /** A statement about a table that no migration made shows that it exists. */
  table(relation: RangeVar | undefined): Table {
    return this.find(relation) ?? this.declare(relation);
  }

  drop(table: Table | undefined): void {
    if (table) this.tables.delete(nameOf(table));
  }

  move(table: Table | undefined, to: Partial<Pick<Table, "schema" | "name">>): void {
    if (!table) return;
    this.drop(table);
    this.tables.set(nameOf(Object.assign(table, to)), table);
  }
}
