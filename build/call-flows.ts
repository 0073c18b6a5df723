import * as v from "valibot";
import type { End, Flow } from "../src/flow/ir/knowledge.ts";

const ARROWS: Record<string, Flow["how"]> = { "->": "keeps", "=>": "replaces", "~>": "text" };
const END = /^(this|result|args|\d)((?:\.[^.()]+)*?)(\??\(\d?\))?((?:\.[^.()]+)*)$/;

function callOf(brackets: string | undefined): Pick<End, "call"> {
  if (!brackets) return {};
  if (brackets.startsWith("?")) return { call: "maybe" };
  return { call: brackets === "()" ? "result" : Number(brackets.slice(1, -1)) };
}

function endOf(text: string): End {
  const [, root, before, brackets, after] = END.exec(text) ?? [];
  if (!root) throw new Error(`\`${text}\` is no end of a flow`);
  const keys = `${before}${after}`.split(".").slice(1);
  return {
    root: /\d/.test(root) ? Number(root) : (root as End["root"]),
    ...callOf(brackets),
    keys,
  };
}

/** A flow as rules/flow/calls writes it. */
export const WrittenFlow = v.pipe(
  v.string(),
  v.regex(/^.+ [-=~]> \S+$/),
  v.transform((text): Flow => {
    const [from = "", arrow = "", to = ""] = text.split(/ ([-=~]>) /);
    return { from: from.split(", ").map(endOf), to: endOf(to), how: ARROWS[arrow] as Flow["how"] };
  }),
);
