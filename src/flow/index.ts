export {
  FAR_AWAY,
  type Lens,
  type Mentions,
  type PartInChange,
  type Project,
  type Search,
} from "./analysis/contract.ts";
export {
  type Answer,
  NO_PROJECT,
  type Origin,
  Origins,
  originOf,
  type Place,
} from "./analysis/origins.ts";
export type { Visit, Visited } from "./analysis/visited.ts";
export { isAlphabet } from "./ir/alphabet.ts";
export { argumentsOf } from "./ir/arguments.ts";
export type { Binding } from "./ir/bindings.ts";
export type { Call, Literal, Path } from "./ir/dialect.ts";
export { EACH } from "./ir/dialect.ts";
export { type Head, headAt, statementOf } from "./ir/heads.ts";
export { type AllFlowData, DANGERS, type Danger, KINDS, type Kind } from "./ir/knowledge.ts";
export { lastKey, NameTable } from "./ir/name-table.ts";
export { HOLE, type Program } from "./ir/program.ts";
export { callTaking, holderOf, mutationsOf, usesOfFunction } from "./ir/uses.ts";
export { annotationsOf, hasModifier } from "./java/declarations.ts";
export { HTTP_METHOD, isServerAction, registersHandler } from "./js/handlers.ts";
export { programOf } from "./programs.ts";
export { isDjangoView, routeOf } from "./py/handlers.ts";
export { decoratorsOf, definitionOf } from "./py/occurrences.ts";
