import type { Span } from "../../../model/finding.ts";
import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Program } from "../../ir/program.ts";
import {
  type Condition,
  endOf,
  type Form,
  type Option,
  type Point,
  type Region,
  type Value,
} from "./value.ts";

let lastId = 0;
export const newId = (): number => ++lastId;

function commonDominator(first: Region, second: Region): Region {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.id > b.id) a = a.dominator as Region;
    else b = b.dominator as Region;
  }
  return a;
}

/** Where the evaluation of one function stands. */
export class Timeline {
  readonly id = newId();
  readonly program: Program;
  readonly fn: Node;
  readonly conditional: Region[] = [];
  now: Point;
  openLoops = 0;

  constructor(program: Program, fn: Node) {
    this.program = program;
    this.fn = fn;
    this.now = { region: this.region([]), time: 0 };
    this.now.region.sameObjects = this.now;
  }

  region(before: Region[], condition?: Condition): Region {
    const { program, fn } = this;
    const dominator = before.length > 0 ? before.reduce(commonDominator) : undefined;
    const region = {
      id: newId(),
      program,
      fn,
      before,
      dominator,
      condition,
      sameObjects: before[0]?.sameObjects,
    };
    if (condition) this.conditional.push(region);
    return region;
  }

  enter(region: Region): Region {
    const [first, ...others] = region.before.map(({ sameObjects }) => sameObjects);
    const isAsBefore = !region.loop && others.every((other) => other === first);
    this.now = { region, time: this.now.time, sameObjects: isAsBefore ? first : undefined };
    region.sameObjects = this.now.sameObjects ?? this.now;
    return region;
  }

  goOn(condition?: Condition): Region {
    return this.enter(this.region([this.now.region], condition));
  }

  openLoop(before: Region[], span: Span): Region {
    this.openLoops++;
    return this.enter(
      Object.assign(this.region(before), { loop: { span, ends: [], whenClosed: [] } }),
    );
  }

  closeLoop({ loop }: Region, ends: Region[]): void {
    const waiting = loop?.whenClosed;
    if (!loop || !waiting) return;
    Object.assign(loop, { ends, whenClosed: undefined });
    for (const complete of waiting) complete();
    this.openLoops--;
  }

  tick(changesObject: boolean): Point {
    const { region, time } = this.now;
    this.now = {
      region,
      time: time + 1,
      sameObjects: changesObject ? undefined : region.sameObjects,
    };
    if (changesObject) region.sameObjects = this.now;
    return this.now;
  }

  make<F extends Form>(node: Node, form: F, id = String(newId()), place = id): F & Value {
    return Object.assign(form, { node, at: this.now, id, place }) as F & Value;
  }

  named(node: Node, name: string, of: Value, type?: Node): Value {
    return this.make(node, { is: "named", name, of, type }, of.id, of.place);
  }
}

interface SlotRules<K, T> {
  holdsVersions: boolean;
  initial(key: K): T;
  join(key: K, options: Option<T>[], region: Region): T;
  /** Whether a loop certainly leaves the slot as it is. */
  isUntouched(key: K, loop: Span): boolean;
}

/** Things that change as a function runs. What one holds at a point is worked out when asked. */
export class Slots<K, T> {
  private readonly timeline: Timeline;
  private readonly rules: SlotRules<K, T>;
  private readonly written = new Map<K, Map<Region, { time: number; value: T }[]>>();
  private readonly onEntry = new Map<K, Map<Region, T>>();

  constructor(timeline: Timeline, rules: SlotRules<K, T>) {
    this.timeline = timeline;
    this.rules = rules;
  }

  write(key: K, value: T): void {
    const { region, time } = this.timeline.tick(this.rules.holdsVersions);
    const byRegion = cached(this.written, key, () => new Map());
    cached(byRegion, region, () => []).push({ time, value });
  }

  /** All that a slot was ever given. */
  history(key: K): { time: number; value: T }[] {
    return [...(this.written.get(key)?.values() ?? [])].flat();
  }

  read(key: K, at: Point): T {
    const written = this.written.get(key);
    if (!written && !this.onEntry.has(key) && this.timeline.openLoops === 0)
      return this.rules.initial(key);
    const onEntry = cached(this.onEntry, key, () => new Map<Region, T>());
    const passed: Region[] = [];
    const settle = (value: T): T => {
      for (const region of passed) onEntry.set(region, value);
      return value;
    };
    for (let { region, time } = at; ; time = Infinity) {
      const write = written?.get(region)?.findLast((one) => one.time <= time);
      if (write) return settle(write.value);
      if (onEntry.has(region)) return settle(onEntry.get(region) as T);
      passed.push(region);
      const [only, another] = region.before;
      const mayChange = region.loop && !this.rules.isUntouched(key, region.loop.span);
      if (!only) return settle(this.rules.initial(key));
      if (another || mayChange) return settle(this.merge(key, region, !!mayChange, onEntry));
      region = only;
    }
  }

  private merge(key: K, region: Region, isLoop: boolean, onEntry: Map<Region, T>): T {
    const optionFrom = (via: Region): Option<T> => ({ value: this.read(key, endOf(via)), via });
    const options = region.before.map(optionFrom);
    const first = options[0]?.value as T;
    if (!isLoop && options.every(({ value }) => value === first)) return first;
    const join = this.rules.join(key, options, region);
    const loop = isLoop ? region.loop : undefined;
    const complete = (): void => {
      for (const end of loop?.ends ?? []) options.push({ ...optionFrom(end), isBack: true });
    };
    onEntry.set(region, join);
    if (loop?.whenClosed) {
      loop.whenClosed.push(complete);
      return join;
    }
    complete();
    return options.every(({ value }) => value === first || value === join) ? first : join;
  }
}
