import type { Node } from "../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import type { Call, Path, Write } from "./dialect.ts";
import type { Danger } from "./knowledge.ts";
import type { Program } from "./program.ts";

/** Worst last. A value with no origin at all is constant or cleaned. */
export const KINDS = ["dynamic", "untrusted", "model"] as const;
export type Kind = (typeof KINDS)[number];

export interface Origin {
  kind: Kind;
  node: Node;
  label: string;
}

/** The question that a trace asks of a value. */
export interface Lens {
  danger: Danger;
  /**
   * Set to search for one sort of value, such as a password, in place of unsafe ones. It names what
   * it finds.
   */
  seek?(program: Program, node: Node): string | undefined;
  /**
   * For a search whose value still counts after arithmetic and indexing: the calls, by name, that
   * it also survives.
   */
  survives?: RegExp;
  /** Set while judging a check itself, which must not lean on other checks. */
  ignoresChecks?: boolean;
}

/** What the trace has passed on its way back from the sink. */
export const Passed = {
  /** String building. */
  building: 1,
  /** An unknown function, through which only model output is still recognised. */
  unknownCall: 2,
  /** A name such as `reply`. */
  modelName: 4,
  /** A renderer or decoder, which undoes any cleaning before it. */
  reopening: 8,
  /**
   * A type that admits only numbers or listed literals. It vouches for the program's own values,
   * not for input.
   */
  closedType: 16,
} as const;

/** The call through which the trace entered a function. */
export interface Frame {
  fn: Node;
  call: Call;
  caller: Frame | undefined;
  depth: number;
  id: number;
}

export type Subject =
  | { node: Node }
  | { write: Write; name: string }
  /** Everything that is written into the parts of a variable. */
  | { mutated: Binding };

/** One point of a trace, and the ways to go on from it. */
export interface Step {
  readonly program: Program;
  readonly lens: Lens;
  /** The part of the value that the sink receives. */
  readonly path: Path;
  readonly frame: Frame | undefined;
  readonly passed: number;
  follow(node: Node, path: Path, passed?: number): void;
  followIn(frame: Frame | undefined, subject: Subject, path: Path, passed?: number): void;
  /** Follows what a function returns when this call runs it. */
  enter(fn: Node, call: Call, path: Path): void;
  found(kind: Kind, node: Node, label: string): void;
  /** Whether a check before this read makes the value safe. */
  isChecked(read: Node, write?: Node): boolean;
  /** Whether a filter's predicate makes the items safe. */
  keepsSafeItems(predicate: Node): boolean;
}
