import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Declared } from "./tests.ts";

/** What a text must show before it is worth a parse. Every hook loads these. */
export interface TestSigns {
  /** A line of source that may ask whether it is under test. */
  probe: RegExp;
  /** A test file that may replace some code. */
  mock?: RegExp;
  /** The path of a file of snapshots. */
  snapshotFile?: RegExp;
  /** A shell line that starts one of the language's test runners. */
  runner: RegExp;
  /** The path of a file that a runner takes for tests, and not for their helpers. */
  suiteFile: RegExp;
}

/** Code that a test replaces. */
export interface Mock {
  node: Node;
  /** A module by the parts of its name, or an object by the expression that gives it. */
  owner: string[] | Node;
  /** What is replaced in the owner. Unset for all of it. */
  key?: string | undefined;
  /** Whether a name that was imported before the mock leads to the replacement too. */
  reachesImportedNames: boolean;
  isActiveAt(call: Node, test: Declared): boolean;
}

export interface Snapshot {
  title: string;
  /** Where its value stands in the file. */
  start: number;
  end: number;
}

/** Finds the expressions that ask whether a test runner is at work. */
export type TestProbes = (program: Program) => Node[];

/** How one language's tests replace code and keep results. */
export interface TestRigs {
  mocksIn(program: Program): Mock[];
  /** The parts of a module's name, alike for each way in which this file can spell it. */
  moduleParts(specifier: string, from: string): string[];
  /** The specifier of a module that this expression loads, as `require("a")` does. */
  loadedBy(program: Program, node: Node): string | undefined;
  /** The names by which an assertion looks at a mock's calls. */
  aboutCalls: RegExp;
  snapshotsIn(text: string): Promise<Snapshot[]>;
  /** The test file whose snapshots a file holds. */
  testOfSnapshots(path: string): string;
}
