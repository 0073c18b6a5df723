import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import { EACH, ITEM, KEYS, type Path } from "../../ir/dialect.ts";
import { newId, Slots, type Timeline } from "./timeline.ts";
import {
  bare,
  type CallValue,
  canHoldParts,
  type Field,
  type Given,
  isShared,
  type Point,
  type Value,
  type Version,
} from "./value.ts";

type Change = Version extends infer One ? (One extends Version ? Omit<One, "id"> : never) : never;

interface Holder {
  holder: Value;
  keys: Path;
  isCertain: boolean;
}

const MOST_ALIASES = 24;
const LONGEST_EXACT_LIST = 64;

export const isVague = (key: string): boolean => key === ITEM || key === EACH || key === KEYS;

/** The id of a part of an object, which is the same until the object changes. */
export const idOfPart = (id: string, version: Version | undefined, key: string): string =>
  `${id}${version ? `@${version.id}` : ""}.${key}`;

function choicesOf(value: Value): Value[] {
  if (value.is === "operation") return value.operator === "or" ? value.operands : [];
  return value.is === "join" && !value.isCopy ? value.options.map((option) => option.value) : [];
}

/** What one function does to objects. Two names for one object share its versions. */
export class Heap {
  private readonly timeline: Timeline;
  private readonly versions: Slots<string, Version | undefined>;
  /** How often each property was given another object. */
  private readonly rebound = new Map<string, number>();
  /** The parts of each object that also go by a name of their own. */
  private readonly namedParts = new Map<string, Map<string, Value>>();

  /** Every object that was ever put under a key of another. */
  private readonly everHeld = new Map<string, Set<Value>>();
  /** The objects that one may be, where a read of a property could not tell which it gave. */
  private readonly mayBe = new Map<string, Set<Value>>();

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.versions = new Slots<string, Version | undefined>(timeline, {
      holdsVersions: true,
      initial: () => undefined,
      join: (_, options) => ({ is: "join", id: newId(), options }),
      isUntouched: () => false,
    });
  }

  versionAt(place: string, at: Point = this.timeline.now): Version | undefined {
    return this.versions.read(place, at);
  }

  historyOf(place: string): Version[] {
    return this.versions.history(place).flatMap(({ value }) => value ?? []);
  }

  /** What an earlier round of a loop did to the object that was made here is not this one's. */
  fresh<V extends Value>(value: V): V {
    if (this.timeline.openLoops > 0) this.versions.write(value.place, undefined);
    return value;
  }

  private change({ place }: Value, change: Change): void {
    this.versions.write(place, { ...change, id: newId(), previous: this.versionAt(place) });
  }

  private placeOfPart(object: Value, key: string): string {
    const place = `${object.place}.${key}`;
    return `${place}#${this.rebound.get(place) ?? 0}`;
  }

  /** The items of a list that this function alone has handled. */
  exactItems(object: Value): Given[] | undefined {
    const version = isShared(object) ? "shared" : this.versionAt(object.place);
    if (version === "shared" || (version && version.is !== "content")) return undefined;
    const list = version?.content ?? bare(object);
    return list.is === "list" && list.isExact ? list.items : undefined;
  }

  setItems(object: Value, node: Node, items: Given[]): void {
    const isExact = items.length <= LONGEST_EXACT_LIST;
    const content = this.timeline.make(node, { is: "list", items, isExact });
    this.change(object, { is: "content", content });
  }

  /** What was last put under a key, where nothing since may have replaced it. */
  private stored(object: Value, key: string): Value | undefined {
    if (isShared(object) || isVague(key)) return undefined;
    if (/^-?\d+$/.test(key) && this.exactItems(object))
      return this.exactItems(object)?.at(Number(key))?.value;
    for (let version = this.versionAt(object.place); version; version = version.previous) {
      if (version.is !== "store") return undefined;
      const [first, deeper] = version.keys;
      if (deeper === undefined && (first === key || first === ITEM))
        return version.isCertain ? version.field.value : undefined;
    }
    const literal = bare(object);
    const fields = literal.is === "record" ? literal.fields : [];
    const field = fields.findLast((one) => one.key === key || one.key === undefined);
    return field?.key === key ? field.value : undefined;
  }

  load(node: Node, object: Value, writtenKey: string, index?: Value): Value {
    const { timeline } = this;
    const stored = this.stored(object, writtenKey);
    if (stored) return timeline.named(node, writtenKey, stored);
    const key = /^-\d+$/.test(writtenKey) ? ITEM : writtenKey;
    const form = { is: "member", object, key, index } as const;
    const version = this.versionAt(object.place);
    const id = isVague(key)
      ? index && idOfPart(object.id, version, `[${index.id}]`)
      : idOfPart(object.id, version, key);
    const member = isVague(key)
      ? this.fresh(timeline.make(node, form, id, String(newId())))
      : timeline.make(node, form, id, this.placeOfPart(object, key));
    for (const { holder, keys } of this.everHeld.size > 0 ? this.holdersOf(object) : [])
      for (const held of keys.length === 0
        ? (this.everHeld.get(`${holder.place}.${key}`) ?? [])
        : []) {
        cached(this.mayBe, member.place, () => new Set()).add(held);
        cached(this.mayBe, held.place, () => new Set()).add(member);
      }
    return member;
  }

  /** The objects that change with this one, each with the keys that lead from it to this one. */
  private holdersOf(object: Value): Holder[] {
    const holders: Holder[] = [];
    const add = (named: Value, keys: Path, isCertain: boolean): void => {
      const holder = bare(named);
      const isKnown = holders.some(
        (one) => one.holder.place === holder.place && one.keys.length === keys.length,
      );
      if (canHoldParts(holder) && !isKnown && holders.length < MOST_ALIASES && keys.length < 5)
        holders.push({ holder, keys, isCertain });
    };
    add(object, [], true);
    for (const { holder: value, keys, isCertain } of holders) {
      if (value.is === "member") {
        const isStillThere = value.place === this.placeOfPart(value.object, value.key);
        add(
          value.object,
          [isVague(value.key) ? ITEM : value.key, ...keys],
          isCertain && isStillThere,
        );
      }
      const gives =
        value.is === "call" &&
        value.method &&
        this.timeline.program.knowledge.givenByMethod(value.method.name);
      if (gives)
        add(value.method?.receiver as Value, gives === "part" ? [ITEM, ...keys] : keys, false);
      for (const other of [...choicesOf(value), ...(this.mayBe.get(value.place) ?? [])])
        add(other, keys, false);
    }
    return holders;
  }

  store(node: Node, object: Value, field: Field): void {
    const key = field.key === undefined || /^-\d+$/.test(field.key) ? ITEM : field.key;
    const items = /^\d+$/.test(key) ? this.exactItems(object) : undefined;
    if (items && Number(key) <= items.length) {
      this.setItems(object, node, items.toSpliced(Number(key), 1, { value: field.value }));
      return;
    }
    for (const { holder, keys, isCertain } of this.holdersOf(object)) {
      const at = this.timeline.now;
      const change = { keys: [...keys, key], isCertain: isCertain && key !== ITEM, field, at };
      this.change(holder, { is: "store", ...change });
    }
    const place = `${object.place}.${key}`;
    this.rebound.set(place, (this.rebound.get(place) ?? 0) + 1);
    for (const { holder, keys } of this.holdersOf(object))
      if (keys.length === 0) this.notePart(holder, key, field.value);
  }

  shuffle(object: Value): void {
    for (const { holder } of this.holdersOf(object)) this.change(holder, { is: "shuffle" });
  }

  /** What a call does to the object is worked out only if a trace comes to it. */
  handTo(call: CallValue, given: number | "this", object: Value): void {
    for (const { holder, keys } of this.holdersOf(object))
      this.change(holder, { is: "call", call, given, keys, under: [] });
    for (const [key, part] of this.namedParts.get(object.place) ?? [])
      this.change(part, { is: "call", call, given, keys: [], under: [key] });
  }

  notePart(object: Value, key: string, part: Value): void {
    const parts = cached(this.namedParts, object.place, () => new Map<string, Value>());
    if (canHoldParts(part) && bare(part).place !== this.placeOfPart(object, key))
      cached(this.everHeld, `${object.place}.${key}`, () => new Set()).add(bare(part));
    if (part.is === "named" && canHoldParts(part) && parts.size < LONGEST_EXACT_LIST)
      parts.set(key, part);
  }
}
