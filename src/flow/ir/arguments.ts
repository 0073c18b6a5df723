import type { Node } from "../../syntax/node.ts";
import type { Call } from "./dialect.ts";

export function argumentsOf(call: Call | undefined): Node[] {
  return call?.args.filter(({ name }) => name === undefined).map(({ value }) => value) ?? [];
}
