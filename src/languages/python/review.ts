import { decoratorsOf, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Leftover, ReviewIdioms } from "../contract/idioms.ts";
import { takenNames } from "./taken-names.ts";

const PASSES_NAMES_ON =
  /(?:^|\/)(?:__init__|compat|conftest|_?compat\w*|settings\w*|base|api|types|typedefs)\.py$/;

/** A module that defines nothing is there to offer what it imports. */
const isFacade = ({ root }: Program): boolean =>
  root.children.some(({ kind }) => kind === "import_from_statement") &&
  root.children.every(
    ({ kind, children }) => kind.includes("import") || children[0]?.kind === "string",
  );

/** Without it, a body would be empty, or a semicolon would be left over. */
function placeholderFor(_: Program, { node, first, isAlone, all }: Leftover): string | undefined {
  const siblings = node.parent?.children ?? [];
  const goesToo = (other: Node): boolean =>
    all.includes(other) || /^import i?pdb$/.test(other.text) || other.kind === "comment";
  return !isAlone || (siblings[0] === first && siblings.every(goesToo)) ? "pass" : undefined;
}

export const review: ReviewIdioms = {
  kinds: {
    call: "call",
    callees: { call: "function" },
    dropsOrTests: ["expression_statement", "if_statement", "not_operator"],
    record: "dictionary",
    errorHandler: "except_clause",
    declarations: ["assignment", "function_definition"],
  },
  givesPromise: (_program, _callee, fn) =>
    decoratorsOf(fn).length === 0 && !/\byield\b/.test(fn.text),
  runsUnawaited: false,
  placeholderFor,
  passesNamesOn: (program) => PASSES_NAMES_ON.test(program.path) || isFacade(program),
  // A statement that shares its line would leave a stray semicolon.
  importReplacement: (_program, { end }, _isLast, text) =>
    /^[ \t]*;/.test(text.slice(end, end + 9)) ? undefined : "",
  isPrivateName: (name) => name.startsWith("_"),
  isHiddenByName: ({ kind }, name) => kind === "function_definition" && /^_[a-z]/.test(name),
  sharesTopLevel: () => true,
  takenNames,
};
