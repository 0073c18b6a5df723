import type { Mark } from "../../languages/contract/tests.ts";
import type { Span } from "../../model/finding.ts";

export interface Assertion {
  span: Span;
  /** Its code, and that of the value which it looks at, without layout. */
  form: string;
  subject: string;
  /** The code that gave its subject, where that is a variable. */
  origin: string;
  strength: number;
  /** Why it cannot fail, when it cannot. */
  flaw?: string;
  /** The names and literals in it. */
  words: string[];
  isRepeated: boolean;
  /**
   * It compares a call with the same call: a test of determinism, but no stand-in for an expected
   * value.
   */
  isCircular: boolean;
  /** The call of which it only says that it gave no error. */
  checksErrorOf?: string | undefined;
  /** The function of the same file that it calls, whose own assertions are the test's too. */
  ownHelper?: string | undefined;
}

/** A call of a function from another file, which may hold assertions. */
export interface Helper {
  name: string;
  module: string | undefined;
  /** The name at the start of the chain that it is called on. */
  receiver?: string | undefined;
  /** False where its name is known to tell nothing. */
  isKnownToAssert?: boolean;
}

/** One test, in any language, as plain data that outlives its syntax tree. */
export interface TestCase {
  file: string;
  span: Span;
  title: string;
  suite: string;
  /** Undefined for a test with no body. */
  form: string | undefined;
  marks: Mark[];
  assertions: Assertion[];
  helpers: Helper[];
  /** The imported names, members and options that it uses: what it is about. */
  names: string[];
  literals: string[];
  isTable: boolean;
  rows: string[];
  /** The name of each call that may give an error as a result. */
  fallibleCalls: string[];
  /** The queries that throw when they find nothing, without the verb that starts their name. */
  lookups: string[];
}

export interface TestFile {
  tests: TestCase[];
  comments: (Span & { text: string })[];
  literals: string[];
}
