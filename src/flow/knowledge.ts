import type { Family } from "../syntax/script.ts";
import { NameTable } from "./name-table.ts";

/** The ways in which a value can do harm. What cleans it for one does not clean it for another. */
export const DANGERS = [
  "html",
  "code",
  "shell",
  "sql",
  "path",
  "host",
  "redirect",
  "data",
] as const;
export type Danger = (typeof DANGERS)[number];

/** One file of rules/flow, which explains each list. */
export interface FlowData {
  untrusted: Record<string, string[]>;
  ownAddress: string[];
  notUntrusted: string[];
  model: string[];
  fetchers: string[];
  constants: string[];
  cleaners: Partial<Record<Danger | "all", string[]>>;
  cleanParts: Partial<Record<Danger, string[]>>;
  checks: Partial<Record<Danger | "all", string[]>>;
  passes: string[];
  reopens: Partial<Record<Danger, string[]>>;
}

export type AllFlowData = Record<Family, FlowData>;

function tableOf<K extends string>(lists: Partial<Record<K, string[]>>): NameTable<K> {
  const groups = Object.entries(lists) as [K, string[]][];
  return new NameTable(
    groups.flatMap(([key, patterns]) => patterns.map((pattern): [string, K] => [pattern, key])),
  );
}

/** The sources, sanitizers and pass-through functions of one language, ready for look-up. */
export class Knowledge {
  readonly untrusted: NameTable<string>;
  readonly ownAddress: NameTable<true>;
  readonly notUntrusted: NameTable<true>;
  readonly model: NameTable<true>;
  readonly fetchers: NameTable<true>;
  readonly constants: NameTable<true>;
  readonly cleaners: NameTable<Danger | "all">;
  readonly cleanParts: NameTable<Danger>;
  readonly checks: NameTable<Danger | "all">;
  readonly passes: NameTable<true>;
  readonly reopens: NameTable<Danger>;

  constructor(data: FlowData) {
    this.untrusted = tableOf(data.untrusted);
    this.ownAddress = NameTable.of(data.ownAddress);
    this.notUntrusted = NameTable.of(data.notUntrusted);
    this.model = NameTable.of(data.model);
    this.fetchers = NameTable.of(data.fetchers);
    this.constants = NameTable.of(data.constants);
    this.cleaners = tableOf(data.cleaners);
    this.cleanParts = tableOf(data.cleanParts);
    this.checks = tableOf(data.checks);
    this.passes = NameTable.of(data.passes);
    this.reopens = tableOf(data.reopens);
  }
}
