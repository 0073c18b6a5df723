import type { Node } from "../../syntax/node.ts";
import type { Binding } from "../ir/bindings.ts";
import type { Call, Path } from "../ir/dialect.ts";
import type { Danger, Flow, Kind } from "../ir/knowledge.ts";
import type { Program } from "../ir/program.ts";
import type { CallValue, Point, Region, Value, Version } from "./summary/value.ts";
import type { Visited } from "./visited.ts";

/** A search for the files that may use something which one file defines. */
export interface Search {
  word: string;
  /** The names of types through which a file may use it without importing its file. */
  types: string[];
  /** What must stand before the word, and after it, as regular expressions. */
  preceding?: string;
  following?: string;
  /** A file may use it although no import leads there. */
  isAnywhere?: boolean;
  /** The files that are known to hold nothing of interest, and need not be read. */
  passesOver?(path: string): boolean;
  /** Set where the answer is not worth more files than this. With more, it is empty. */
  most?: number | undefined;
}

/** What earlier analyses found where one function's name is mentioned. Most mean another thing. */
export interface Mentions {
  /** Whether a file was gone through, and no mention in it leads to the function. */
  areNoneIn(path: string): boolean;
  /** False for a mention in a function that was gone through with that result. */
  mayLeadBack(program: Program, mention: Node): boolean;
  /** Whether one of the files has a mention on an object of which nothing is known. */
  haveUnknownOwner(): boolean;
  note(program: Program, leadingBack: Node[], hasUnknownOwner: boolean): void;
}

/** A function is `on-the-way` if a trace may go on from it to a touched one. */
export type PartInChange = "touched" | "on-the-way" | "none";

/** The other files, as far as an analysis asks for them. */
export interface Project {
  /**
   * Undefined for a library, and for what cannot be found or read. Where a package has many files,
   * `package#name` is the one that declares a name, or a method as `Type.name`; `.` is the own one.
   */
  imported(from: Program, module: string, ifItHolds?: RegExp): Program | undefined;
  /** Whether an import leads into the project, if only to a folder. */
  owns(from: Program, module: string): boolean;
  /** Where only the flows through a change are asked for. Otherwise every function is touched. */
  partOf(program: Program, fn: Node): PartInChange;
  /** Whether this question was not asked of this code before. */
  isNewQuestion(program: Program, node: Node, danger: Danger): boolean;
  /** A search for callers may leave files out, and then gives only a part. */
  mentioning(
    home: Program,
    search: Search,
    callers?: "all" | "toward-change",
  ): { programs: Program[]; isPart: boolean };
  /** `subject` tells one search from every other, and `sought` holds what it is for. */
  mentionsFor?(subject: string, home: Program, sought: Node): Mentions | undefined;
  /** The files that a render call or another template may mean by a name, the nearest to `from`. */
  templates(from: string, name: string): { path: string; text: string }[];
}

/**
 * `few`: in a few other files, and only for what an object or a closure is made with.
 * `toward-change`: in the functions that lead to a change.
 */
export type Reach = "own-file" | "few" | "toward-change";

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
  /** The question is what a value is, such as which function, and not where its text comes from. */
  findsShapes?: boolean;
  /** Set for a question on the side: how far a function's callers are looked for. */
  callers?: Reach;
}

/** The label of a value at which a trace was given up. */
export const FAR_AWAY = "a value from far away";

/** What a trace has passed on its way back from the sink. */
export const Passed = {
  /** String building. */
  building: 1,
  /** Something that answers for values of unknown origin, as a numeric type does. Input counts. */
  vouched: 2,
  /** A name such as `reply`. */
  modelName: 4,
  /** A renderer or decoder, which undoes any cleaning before it. */
  reopening: 8,
  /** Text that stands in front of the value, so that it cannot begin an absolute path. */
  prefix: 16,
  /** The way into an earlier round of a loop, or another run of a function. */
  otherRun: 32,
  /** An import from another file. */
  imported: 64,
  /** An unknown function, which is itself an unknown origin. Only input counts beyond it. */
  unknownCall: 128,
  /** The sink treats a value as markup only if it is a string, and sends an object as JSON. */
  onlyText: 256,
  /** The receiver of a library's method. */
  receiver: 512,
  /** A field of an instance of which only the class is known. */
  field: 1024,
  /** A function that the change touches. */
  change: 2048,
  /** A parser, which makes an object of any text. */
  parser: 4096,
} as const;

export const needsText = ({ passed }: Pick<Context, "passed">): boolean =>
  (passed & (Passed.onlyText | Passed.building)) === Passed.onlyText;

/** Only an object whose keys the sender chose does harm, and no text that is made of one. */
export const needsObject = ({ lens, passed }: Pick<Step, "lens" | "passed">): boolean =>
  (lens.danger === "operators" || lens.danger === "fields") && !(passed & Passed.parser);

export interface ClassRef {
  program: Program;
  node: Node;
}

/** The call through which a trace entered a function. */
export interface Frame {
  id: number;
  fn: Node;
  call: CallValue;
  caller: Frame | undefined;
  /** The frame in which the function was made, and whose variables it sees. */
  lexical: Frame | undefined;
  depth: number;
  /** Set where a library calls the function, which it was given as this argument. */
  callback?: { position: number; flows: Flow[] } | undefined;
  /** Set where the call makes an instance. */
  constructs?: ClassRef | undefined;
  /** The function is named as a sanitizer. */
  claimsToClean?: boolean | undefined;
  /** Only `lexical` is known of this run, and not its call. */
  isLoose?: boolean | undefined;
  /** It stands for every call at once. What is wanted of a parameter is only noted. */
  isSummary?: boolean | undefined;
  /** For a getter: the object that is read, in the place of a call. */
  reads?: { value: Value; at: Point; frame: Frame | undefined } | undefined;
}

export interface Target {
  program: Program;
  fn: Node;
  lexical?: Frame | undefined;
}

/** What a call may run. */
export interface Callee {
  functions: Target[];
  classes: ClassRef[];
  /** It may also be a library's, or unknown. */
  isOpen: boolean;
  /** Its names in rules/flow: as this file writes it, and as the files that it comes from do. */
  names: string[];
  /** It is called through an interface, which a library may implement too. */
  isAbstract?: boolean;
  /** For a function of the project that no code spells out, such as a generated getter. */
  flows?: Flow[] | undefined;
}

/** Where a value ends when it is followed as far as it stays the same thing. */
export interface Shape {
  value: Value;
  /** What is still to be taken of it. */
  path: Path;
  frame: Frame | undefined;
  /** It is an instance of this class, or with `isExact` unset perhaps of a subclass. */
  instance?: { name: string; of: ClassRef | undefined; isExact?: boolean };
}

/** One thing that is done with a function. */
export type Use =
  | { as: "callee"; call: CallValue }
  | { as: "argument"; call: CallValue; position: number }
  /** Assigned to a property, as in `socket.onmessage = handler`. */
  | { as: "handler"; key: string; owner: Value }
  /** Reachable by code that the project does not show. */
  | { as: "escaped" };

/** The circumstances under which a trace looks at a value. */
export interface Context {
  /** The moment whose state of objects counts. */
  at: Point;
  frame: Frame | undefined;
  /** A region that control passed on its way from the value to the sink. */
  guard: Region | undefined;
  passed: number;
  /** One version of the object, in the place of that at `at`. */
  version?: Version | "original" | undefined;
  /** Only that version's own change is asked for, and not what was there before. */
  isAlone?: boolean | undefined;
}

/** What declarations alone tell, in a language whose compiler enforces them. */
export interface DeclaredTypes {
  /** The class of the project that an expression is, or is an instance of. */
  classAt(program: Program, node: Node): ClassRef | undefined;
  /** Whether an expression's type admits no free text. */
  isClosed(program: Program, node: Node): boolean;
  /** The name in rules/flow of an expression's type. */
  nameOf(program: Program, node: Node): string | undefined;
  /** What calling an expression runs. Undefined for a variable or a field that holds a function. */
  calleeAt(program: Program, node: Node, call?: Call): Callee | undefined;
}

/** The questions that the parts of the analysis ask of each other. */
export interface Analysis {
  readonly project: Project;
  readonly visited: Visited;
  readonly types: DeclaredTypes;
  shapesOf(value: Value, frame: Frame | undefined, callers?: Reach): Shape[];
  /** The worst origin of a value, whatever checks it passed. */
  kindOf(value: Value): Kind | undefined;
  calleeOf(call: CallValue, frame: Frame | undefined): Callee;
  frameFor(frame: Omit<Frame, "id" | "depth">): Frame;
  /**
   * Whether a function has been entered in so many ways that one more is not worth its own frame.
   */
  isCrowded(fn: Node): boolean;
  usesOfFunction(program: Program, fn: Node, callers?: Reach): Use[];
  usesOfVariable(program: Program, binding: Binding): Use[];
  /** The expressions in other files that may stand for an exported variable and change it. */
  changersElsewhere(program: Program, binding: Binding): { program: Program; node: Node }[];
  /** The proofs that hold for the value with this id wherever control is in a region. */
  proofsAt(region: Region, id: string): number;
  /** The proofs that hold for an item's part when a predicate accepts the item. */
  proofsOfItems(predicate: Target, path: Path): number;
}

/** One point of a trace, and the ways to go on from it. */
export interface Step extends Readonly<Context> {
  readonly analysis: Analysis;
  readonly lens: Lens;
  readonly program: Program;
  readonly value: Value;
  /** The part of the value that the sink receives. */
  readonly path: Path;
  /** `changes.passed` adds to what the trace has passed. */
  follow(value: Value, path: Path, changes?: Partial<Context>): void;
  /** `source` is the name under which rules/flow knows it. */
  found(kind: Kind, label: string, source?: string): void;
  /** In a summary's frame: the trace goes on in each caller, as this tells. */
  leaves(goOn: (step: Step, frame: Frame) => void): void;
  /** Follows a function's result once for all its calls, and on from there into this one. */
  followSummary(result: Value, at: Point, frame: Frame): void;
  /** The value is what it is. Only a search for shapes takes note. */
  ends(instance?: Shape["instance"]): void;
}
