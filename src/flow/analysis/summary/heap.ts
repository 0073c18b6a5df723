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

/** How many objects lie between a changed one and those that are told of it. */
const FARTHEST_ALIAS = 5;
const LONGEST_EXACT_LIST = 64;

export const isVague = (key: string): boolean => key === ITEM || key === EACH || key === KEYS;

/** The id of a part of an object, which is the same until the object changes. */
export const idOfPart = (id: string, version: Version | undefined, key: string): string =>
  `${id}${version ? `@${version.id}` : ""}.${key}`;

/** What one function does to objects. Two names for one object share its versions. */
export class Heap {
  private readonly timeline: Timeline;
  private readonly versions: Slots<string, Version | undefined>;
  /** How often each property was given another object. */
  private readonly rebound = new Map<string, number>();
  /** The parts of each object that also go by a name of their own. */
  private readonly namedParts = new Map<string, Map<string, Value>>();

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
    if (!isVague(key))
      return timeline.make(
        node,
        form,
        idOfPart(object.id, version, key),
        this.placeOfPart(object, key),
      );
    const id = index && idOfPart(object.id, version, `[${index.id}]`);
    return this.fresh(timeline.make(node, form, id, String(newId())));
  }

  /** The objects that change with this one, each with the keys that lead from it to this one. */
  private holdersOf(
    object: Value,
    isCertain = true,
    keys: Path = [],
    depth = 0,
  ): { holder: Value; keys: Path; isCertain: boolean }[] {
    const value = bare(object);
    if (!canHoldParts(value) || depth > FARTHEST_ALIAS) return [];
    const further = (other: Value, certain: boolean, key?: string): ReturnType<Heap["holdersOf"]> =>
      this.holdersOf(other, isCertain && certain, key ? [key, ...keys] : keys, depth + 1);
    const own = [{ holder: value, keys, isCertain }];
    if (value.is === "member") {
      const isStillThere = value.place === this.placeOfPart(value.object, value.key);
      return [
        ...own,
        ...further(value.object, isStillThere, isVague(value.key) ? ITEM : value.key),
      ];
    }
    if (value.is === "call" && value.method) {
      const gives = this.timeline.program.knowledge.givenByMethod(value.method.name);
      const key = gives === "part" ? ITEM : undefined;
      return gives ? [...own, ...further(value.method.receiver, false, key)] : own;
    }
    const isChoice = value.is === "operation" && value.operator === "or";
    const options = value.is === "join" && !value.isCopy ? value.options : [];
    const others = isChoice ? value.operands : options.map((option) => option.value);
    return [...own, ...others.flatMap((other) => (depth < 2 ? further(other, false) : []))];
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
    this.notePart(object, key, field.value);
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
    if (canHoldParts(part) && parts.size < LONGEST_EXACT_LIST) parts.set(key, part);
  }
}
