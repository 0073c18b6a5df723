import { architecture } from "./architecture/gate.ts";
import { commands } from "./commands/gate.ts";
import { conflicts } from "./conflicts/gate.ts";
import { type Gate, STAGES } from "./gate.ts";
import { goal } from "./goal/gate.ts";
import { integrity } from "./integrity/gate.ts";
import { mutation } from "./mutation/gate.ts";
import { review } from "./review/gate.ts";
import { runtime } from "./runtime/gate.ts";
import { removedGuards, rowSecurity, security } from "./security/gate.ts";
import { tests } from "./tests/gate.ts";
import { unrunTests } from "./unrun-tests/gate.ts";

/** Within a stage they run in this order. */
export const ALL_GATES: Gate[] = [
  security,
  rowSecurity,
  removedGuards,
  architecture,
  integrity,
  conflicts,
  commands,
  goal,
  unrunTests,
  tests,
  mutation,
  runtime,
  review,
];

const namesOf = (gates: Gate[]): string[] => [...new Set(gates.map(({ name }) => name))];

const gatesWhere = (fits: (gate: Gate) => boolean): string[] =>
  namesOf(ALL_GATES.filter((gate) => !gate.isExtra && fits(gate)));

/** The names that a finding may carry, and those that a user can choose. */
export const RULE_GROUPS = namesOf(ALL_GATES);
export const GATES = gatesWhere(() => true);
export const STATIC_GATES = gatesWhere(({ stage }) => stage === "static");
/** Those for which one file is enough, and those that need the turn's whole change. */
export const FILE_GATES = gatesWhere(({ afterEdit }) => afterEdit === "file");
export const TURN_GATES = gatesWhere(({ afterEdit }) => afterEdit === "turn");

/** How many stages lie before that of a gate. */
export function stageNumberOf(name: string | undefined): number {
  return STAGES.indexOf(ALL_GATES.find((gate) => gate.name === name)?.stage ?? "static");
}
