import type { Frame } from "../contract.ts";
import type { Visited } from "../visited.ts";
import type { State } from "./state.ts";

/** Those of a question's states that lead to a function of the project. */
function onWayToFunction(states: State[]): Set<State> {
  const onWay = new Set(
    states.filter(({ shapes }) => shapes.some(({ value }) => value.is === "function")),
  );
  const asked = new Set(onWay.size > 0 ? states : []);
  for (const { before } of onWay) for (const one of before) if (asked.has(one)) onWay.add(one);
  return onWay;
}

/**
 * Records the code that decided which function a value is. An edit there may put another in its
 * place, and so change what an old call runs.
 */
export function noteSuppliers(visited: Visited, states: State[], start: Frame | undefined): void {
  for (const { value, path, frame, program } of onWayToFunction(states)) {
    const { fn } = value.at.region;
    const isHandedIn = value.is === "parameter" && !frame && path.length === 0;
    const taker = isHandedIn && program.dialect.functionName(fn)?.text;
    if (taker) visited.addSought(taker, true);
    const isEntered = frame !== start && frame?.fn === fn && !frame.constructs;
    if (isEntered && /^(?:named|member|call)$/.test(value.is))
      visited.addSupplier(program, value.node);
  }
}
