import { cached } from "../../model/maps.ts";
import type { Family } from "../../syntax/script.ts";
import { lastKey, NameTable } from "./name-table.ts";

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
  "template",
  "xpath",
  "ldap",
  "prototype",
  "operators",
  "fields",
] as const;
export type Danger = (typeof DANGERS)[number];

/** Worst last. A value with no origin at all is constant or cleaned. */
export const KINDS = ["dynamic", "untrusted", "model"] as const;
export type Kind = (typeof KINDS)[number];

/** One file of rules/flow, which explains each list. */
export interface FlowData {
  roles: Record<string, string[]>;
  untrusted: Record<string, string[]>;
  ownAddress: string[];
  notUntrusted: string[];
  objects: Partial<Record<"nested" | "flat" | "query", string[]>>;
  model: string[];
  fetchers: string[];
  constants: string[];
  cleaners: Partial<Record<Danger | "all", string[]>>;
  cleanParts: Partial<Record<Danger, string[]>>;
  checks: Partial<Record<Danger | "all", string[]>>;
  passes: string[];
  reopens: Partial<Record<Danger, string[]>>;
}

/** A place that a call takes a value from or gives one to. */
export interface End {
  root: "this" | "result" | "args" | number;
  /** For a function at that place: its result, that only if it is a function, or a parameter. */
  call?: "result" | "maybe" | number;
  keys: string[];
}

export interface Flow {
  from: End[];
  to: End;
  /** The value itself; the same in the place of what was there; or text that is made of it. */
  how: "keeps" | "replaces" | "text";
}

export const LIST_METHODS = [
  "appends",
  "prepends",
  "inserts",
  "takesFirst",
  "takesLast",
  "empties",
  "appendsAndGivesItself",
  "joins",
] as const;

/** One file of rules/flow/calls, which explains each list. */
export interface CallData {
  flows: { names: string[]; flows: Flow[] }[];
  listMethods: Record<string, (typeof LIST_METHODS)[number]>;
  reorders: string[];
  lookUps: string[];
  lookUpVerbs: string[];
  stores: string[];
  validated: string[];
  routePaths: string[];
  imports: string[];
  settings: string[];
  stashes: string[];
  tests: Record<string, string[]>;
}

interface FlowEntry {
  flows: Flow[];
  /** Its place in the file. */
  rank: number;
  isOfAnyOwner: boolean;
}

export type AllFlowData = Record<Family, FlowData & CallData>;

function tableOf<K extends string>(lists: Partial<Record<K, string[]>>): NameTable<K> {
  const groups = Object.entries(lists) as [K, string[]][];
  return new NameTable(
    groups.flatMap(([key, patterns]) => patterns.map((pattern): [string, K] => [pattern, key])),
  );
}

/** What is known of one language's libraries, ready for look-up. */
export class Knowledge {
  readonly roles: NameTable<string>;
  readonly untrusted: NameTable<string>;
  readonly ownAddress: NameTable<true>;
  readonly notUntrusted: NameTable<true>;
  readonly objects: NameTable<keyof FlowData["objects"]>;
  readonly model: NameTable<true>;
  readonly fetchers: NameTable<true>;
  readonly constants: NameTable<true>;
  readonly cleaners: NameTable<Danger | "all">;
  readonly cleanParts: NameTable<Danger>;
  readonly checks: NameTable<Danger | "all">;
  readonly passes: NameTable<true>;
  readonly reopens: NameTable<Danger>;
  readonly listMethods: CallData["listMethods"];
  readonly reorders: NameTable<true>;
  readonly validated: string[];
  readonly routePaths: NameTable<true>;
  readonly imports: NameTable<true>;
  readonly settings: NameTable<true>;
  readonly stashes: string[];
  readonly tests: NameTable<string>;
  private readonly flows: NameTable<FlowEntry>;
  private readonly lookUps: NameTable<true>;
  private readonly lookUpVerbs: Set<string>;
  private readonly stores: NameTable<true>;
  private readonly given = new Map<string, "itself" | "part" | undefined>();

  constructor(data: FlowData & CallData) {
    this.roles = tableOf(data.roles);
    this.untrusted = tableOf(data.untrusted);
    this.ownAddress = NameTable.of(data.ownAddress);
    this.notUntrusted = NameTable.of(data.notUntrusted);
    this.objects = tableOf(data.objects);
    this.model = NameTable.of(data.model);
    this.fetchers = NameTable.of(data.fetchers);
    this.constants = NameTable.of(data.constants);
    this.cleaners = tableOf(data.cleaners);
    this.cleanParts = tableOf(data.cleanParts);
    this.checks = tableOf(data.checks);
    this.passes = NameTable.of(data.passes);
    this.reopens = tableOf(data.reopens);
    this.listMethods = Object.assign(Object.create(null), data.listMethods);
    this.reorders = NameTable.of(data.reorders);
    this.lookUps = NameTable.of(data.lookUps);
    this.lookUpVerbs = new Set(data.lookUpVerbs);
    this.stores = NameTable.of(data.stores);
    this.validated = data.validated;
    this.routePaths = NameTable.of(data.routePaths);
    this.imports = NameTable.of(data.imports);
    this.settings = NameTable.of(data.settings);
    this.stashes = data.stashes;
    this.tests = tableOf(data.tests);
    this.flows = new NameTable(
      data.flows.flatMap(({ names, flows }, rank) =>
        names.map((name): [string, FlowEntry] => [
          name,
          { flows, rank, isOfAnyOwner: name.startsWith("*.") },
        ]),
      ),
    );
  }

  looksUp(name: string): boolean {
    const [verb = ""] = /[A-Z]?[a-z]+/.exec(lastKey(name)) ?? [];
    const owner = name.slice(0, Math.max(0, name.lastIndexOf(".")));
    return this.lookUpVerbs.has(verb) || this.lookUps.has(name) || this.stores.has(owner);
  }

  entriesOf(name: string): FlowEntry[] {
    return this.flows.all(name);
  }

  /** The first entry that names a call holds. */
  flowsOf(name: string): Flow[] | undefined {
    return this.entriesOf(name)[0]?.flows;
  }

  /** Whether a change to a method's result is one to its receiver. */
  givenByMethod(method: string): "itself" | "part" | undefined {
    return cached(this.given, method, () => {
      const flows = this.flowsOf(`?.${method}`) ?? [];
      const own = flows.find(
        ({ from, to, how }) =>
          how === "keeps" && from[0]?.root === "this" && to.root === "result" && !to.keys[0],
      );
      if (own?.from[0]?.keys[0]) return "part";
      return own && flows.some(({ to }) => to.root === "this") ? "itself" : undefined;
    });
  }
}
