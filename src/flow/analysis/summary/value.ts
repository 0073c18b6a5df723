import type { Span } from "../../../model/finding.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import type { Argument, Call, Literal, Parameter, Path } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";

/** What is known to have happened on the way into a region. */
export type Condition =
  | { is: "test"; value: Value; holds: boolean }
  /** A call that did not throw. */
  | { is: "completed"; value: Value }
  /** A loop that went through all of a collection. */
  | { is: "exhausted"; value: Value; item: Value; start: Region };

/** A stretch of one function that runs as a whole or not at all. */
export interface Region {
  id: number;
  program: Program;
  /** The function, or the file's root. */
  fn: Node;
  before: Region[];
  /** The last region that every way here passes. */
  dominator: Region | undefined;
  condition?: Condition | undefined;
  /** A point at which every object was as it is at the region's end. */
  sameObjects?: Point | undefined;
  /** At the start of a loop. `ends` are known once `whenClosed` is unset. */
  loop?: { span: Span; ends: Region[]; whenClosed: (() => void)[] | undefined };
}

/** A moment in a function. It stands for the state of every variable and object. */
export interface Point {
  region: Region;
  time: number;
  /** An earlier point at which every object was as it is now. */
  sameObjects?: Point | undefined;
}

export interface Option<T> {
  value: T;
  /** The region from which control comes. */
  via: Region;
  /** It comes round from an earlier round of a loop. */
  isBack?: boolean;
}

export interface Given extends Omit<Argument, "value"> {
  value: Value;
}

export interface Field {
  /** Undefined for a computed key or a spread. */
  key?: string | undefined;
  keyValue?: Value | undefined;
  value: Value;
  spread?: Argument["spread"] | undefined;
}

export type Form =
  | { is: "literal"; value: Literal }
  | { is: "regex"; source: string; flags: string }
  /** A constant that is not worth spelling out. */
  | { is: "fixed" }
  /** Another value, as it passes through a name. */
  | { is: "named"; name: string; of: Value; type?: Node | undefined }
  /** A variable's value as this function knows it. Other functions may have changed it. */
  | { is: "shared"; binding: Binding; of: Value }
  /** A variable of an enclosing function, as this one finds it. */
  | { is: "outer"; binding: Binding }
  | { is: "parameter"; parameter: Parameter; binding: Binding }
  | { is: "self"; owner: Node | undefined; isSuper?: boolean | undefined }
  | { is: "import"; module: string; path: Path; name: string; isDefault?: boolean | undefined }
  | { is: "global"; name: string }
  | { is: "member"; object: Value; key: string; index?: Value | undefined }
  | { is: "call"; call: Call; callee: Value; args: Given[]; method?: Method | undefined }
  | { is: "text"; parts: (string | Value)[]; numbers: Value[]; operator?: string | undefined }
  | { is: "join"; options: Option<Value>[]; isCopy?: boolean | undefined }
  /** `isExact`: each item stands at its own index. */
  | { is: "list"; items: Given[]; isExact: boolean }
  | { is: "record"; fields: Field[] }
  | { is: "results"; values: Value[] }
  | { is: "function" }
  | { is: "class" }
  | { is: "operation"; operator: string; operands: Value[] }
  | { is: "unknown"; label?: string };

export interface Method {
  name: string;
  receiver: Value;
}

/**
 * A value in terms of a function's parameters, of what it finds outside and of the calls that it
 * makes. It never changes; what happens to an object is kept as its versions.
 */
export type Value = Form & {
  node: Node;
  at: Point;
  /** Equal for values that are certainly the same, so that a check of one holds for the other. */
  id: string;
  /** Equal for values that are the same object. */
  place: string;
};

export type ValueOf<K extends Form["is"]> = Extract<Value, { is: K }>;
export type CallValue = ValueOf<"call">;

/** One change to an object. `previous` is unset where the object was still as it began. */
export type Version = { id: number; previous?: Version | undefined } & (
  | { is: "store"; keys: Path; field: Field; isCertain: boolean; at: Point }
  /** A list whose every item is known anew. */
  | { is: "content"; content: Value }
  /** Its items have moved to other indexes. */
  | { is: "shuffle" }
  /**
   * A call was given the object, or its part at `keys`, or an object that holds it at `under`.
   * `given` is the argument's place in the call.
   */
  | { is: "call"; call: CallValue; given: number | "this"; keys: Path; under: Path }
  | { is: "join"; options: Option<Version | undefined>[] }
);

/** The value under its names. */
export function bare(named: Value): Value {
  let value = named;
  while (value.is === "named" || value.is === "shared") value = value.of;
  return value;
}

export function isShared(named: Value): boolean {
  let value = named;
  while (value.is === "named") value = value.of;
  return value.is === "shared";
}

export const endOf = (region: Region): Point => ({ region, time: Infinity });

export const programOf = (value: Value): Program => value.at.region.program;

export const positional = ({ args }: CallValue): Value[] =>
  args.filter(({ name }) => name === undefined).map(({ value }) => value);

const WITHOUT_PARTS = new Set(["literal", "regex", "fixed", "text", "function"]);

export const canHoldParts = (value: Value): boolean => !WITHOUT_PARTS.has(bare(value).is);
