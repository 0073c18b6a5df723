import { decoratorsOf, type Program } from "../../flow/index.ts";
import type { ReviewIdioms } from "../contract/idioms.ts";
import { takenNames } from "./taken-names.ts";

const PASSES_NAMES_ON =
  /(?:^|\/)(?:__init__|compat|conftest|_?compat\w*|settings\w*|base|api|types|typedefs)\.py$/;

/** A module that defines nothing is there to offer what it imports. */
const isFacade = ({ root }: Program): boolean =>
  root.children.some(({ kind }) => kind === "import_from_statement") &&
  root.children.every(
    ({ kind, children }) => kind.includes("import") || children[0]?.kind === "string",
  );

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
  passesNamesOn: (program) => PASSES_NAMES_ON.test(program.path) || isFacade(program),
  isPrivateName: (name) => name.startsWith("_"),
  isHiddenByName: ({ kind }, name) => kind === "function_definition" && /^_[a-z]/.test(name),
  sharesTopLevel: () => true,
  takenNames,
};
