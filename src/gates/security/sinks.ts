import { securityRules } from "../../../generated/security-rules.ts";
import { KINDS, lastKey, type Origin, type Origins, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { CHECKS, CONDITIONS, PICKS } from "./checks/index.ts";
import { messageOf } from "./flow-findings.ts";
import type { Pattern } from "./prefilter.ts";
import type { Check, Condition, Hit, Pick, Sink, Site } from "./rule.ts";

export const FROM_OUTSIDE = "<from outside>";

export interface RuleHit extends Hit {
  rule: string;
  /** For a value that flows: what the sink is called, and the worst origin first. */
  flow?: { label: string; origins: Origin[] };
}

function valuesAt(program: Program, site: Site, sink: Sink): Node[] {
  const { call } = site;
  if (sink.pick) return (PICKS[sink.pick] as Pick)(site, program);
  if (!call) return site.value ? [site.value] : [];
  if (sink.arg === "all") return call.args.map((arg) => arg.value);
  const value = sink.option
    ? program.option(call, sink.option)
    : program.argument(call, ...(sink.arg ?? [0]));
  return value ? [value] : [];
}

function flowHit(program: Program, site: Site, { rule, sink }: Pattern, ask: Origins): RuleHit[] {
  const { danger } = rule;
  if (!danger) return [];
  const rankOf = (origin: Origin | undefined): number => (origin ? KINDS.indexOf(origin.kind) : -1);

  const question = { ...sink, sink: site.node, mildest: sink.blocks ?? rule.blocks };
  const answers = valuesAt(program, site, sink).map((value) => ({
    value,
    ...ask.of(value, danger, question),
  }));
  const [worst] = answers.toSorted((a, b) => rankOf(b.origins[0]) - rankOf(a.origins[0]));
  const [origin] = worst?.origins ?? [];
  if (!worst || !origin) return [];

  // A route's decorator names the sink, but the fault is where its function returns.
  const node = worst.value.start >= site.node.end ? worst.value : site.node;
  const refined =
    origin.kind === "model" && securityRules.find((other) => other.forModelOutputOf === rule.id);
  const label = sink.label ?? lastKey(site.name);
  const parts = answers.flatMap((answer) => answer.unsafeParts()).map(normalForm);
  const isAlike = (other: Origin): boolean =>
    (other.kind === "dynamic") === (origin.kind === "dynamic");
  const others = answers.flatMap((answer) => (answer === worst ? [] : answer.origins));
  return [
    {
      rule: refined ? refined.id : rule.id,
      node,
      message: messageOf(origin, { program, node }, label),
      // Edits to the fixed text round an old value leave the same fault. Input that newly reaches
      // it makes another.
      code: normalForm(site.head),
      parts: origin.kind === "dynamic" ? parts : [...parts, FROM_OUTSIDE],
      flow: { label, origins: [...worst.origins, ...others].filter(isAlike) },
    },
  ];
}

/** What one sink of one rule makes of a site. */
export function faultAtSite(
  program: Program,
  site: Site,
  pattern: Pattern,
  ask: Origins,
): RuleHit[] {
  const { rule, sink } = pattern;
  if (sink.when && !(CONDITIONS[sink.when] as Condition)(site, program)) return [];
  if (sink.check)
    return (CHECKS[sink.check] as Check)(site, program).map((hit) => ({ ...hit, rule: rule.id }));
  if (!sink.message) return flowHit(program, site, pattern, ask);

  const { equals, message } = sink;
  // With `blocks`, a setting is a fault only where such a value meets it.
  if (sink.blocks && flowHit(program, site, pattern, ask).length === 0) return [];
  const value =
    equals &&
    valuesAt(program, site, sink).find((node) =>
      equals.some((literal) => literal === program.literal(node)),
    );
  if (equals && !value) return [];
  return [
    {
      rule: rule.id,
      node: site.node,
      message,
      code: `${normalForm(site.head)}${value ? normalForm(value) : ""}`,
    },
  ];
}
