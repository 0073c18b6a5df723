import { type Answer, KINDS, type Origin, type Program } from "../../flow/index.ts";
import type { TraceStep } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { messageOf } from "./flow-findings.ts";
import type { Hit, Site } from "./rule.ts";

export const FROM_OUTSIDE = "<from outside>";

const rankOf = (origin: Origin | undefined): number => (origin ? KINDS.indexOf(origin.kind) : -1);

/** The fault, if any, that the answers about a sink's values make. */
export function hitsOfFlow(
  program: Program,
  site: Pick<Site, "node" | "head">,
  label: string,
  answers: (Answer & { value: Node })[],
  end?: TraceStep,
): Hit[] {
  const [worst] = answers.toSorted((a, b) => rankOf(b.origins[0]) - rankOf(a.origins[0]));
  const [origin] = worst?.origins ?? [];
  if (!worst || !origin) return [];

  // A route's decorator names the sink, but the fault is where its function returns.
  const node = worst.value.start >= site.node.end ? worst.value : site.node;
  const parts = answers.flatMap((answer) => answer.unsafeParts()).map(normalForm);
  const isAlike = (other: Origin): boolean =>
    (other.kind === "dynamic") === (origin.kind === "dynamic");
  const others = answers.flatMap((answer) => (answer === worst ? [] : answer.origins));
  const flow = { label, origins: [...worst.origins, ...others].filter(isAlike), end };
  return [
    {
      node,
      message: messageOf(origin, { program, node }, flow),
      // Edits to the fixed text round an old value leave the same fault. Input that newly reaches
      // it makes another.
      code: normalForm(site.head),
      parts: origin.kind === "dynamic" ? parts : [...parts, FROM_OUTSIDE],
      flow,
    },
  ];
}
