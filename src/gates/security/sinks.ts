import { securityRules } from "../../../generated/security-rules.ts";
import { lastKey, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { CHECKS, CONDITIONS, CONFIRMATIONS, PICKS } from "./checks/index.ts";
import { hitsOfFlow } from "./flow-hits.ts";
import type { Pattern } from "./prefilter.ts";
import type {
  Check,
  Condition,
  Hit,
  Pick,
  SecurityRule,
  Sink,
  Site,
  Surroundings,
} from "./rule.ts";

export interface RuleHit extends Hit {
  rule: string;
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

function flowHits(
  program: Program,
  site: Site,
  { rule, sink }: Pattern,
  around: Surroundings,
): Hit[] {
  const danger = sink.danger ?? rule.danger;
  if (!danger) return [];
  const question = { ...sink, sink: site.node, mildest: sink.blocks ?? rule.blocks };
  const answers = valuesAt(program, site, sink).map((value) => ({
    value,
    ...around.ask.of(value, danger, question),
  }));
  // What a page's own address decides is sent by a browser, whichever file does it.
  if (danger === "host")
    for (const answer of answers)
      answer.origins = answer.origins.filter(({ label }) => label !== "the page's URL");
  const hits = hitsOfFlow(program, site, sink.label ?? lastKey(site.name), answers);
  const confirm = sink.confirm && CONFIRMATIONS[sink.confirm];
  return hits.length > 0 && confirm && !confirm(site, program, around) ? [] : hits;
}

function underRule(hit: Hit, { id }: SecurityRule): RuleHit {
  const isFromModel = hit.flow?.origins[0]?.kind === "model";
  const refined = isFromModel && securityRules.find((other) => other.forModelOutputOf === id);
  return { ...hit, rule: refined ? refined.id : id };
}

/** What one sink of one rule makes of a site. */
export function faultAtSite(
  program: Program,
  site: Site,
  pattern: Pattern,
  around: Surroundings,
): RuleHit[] {
  const { rule, sink } = pattern;
  if (sink.when && !(CONDITIONS[sink.when] as Condition)(site, program)) return [];
  if (sink.check)
    return (CHECKS[sink.check] as Check)(site, program, around).map((hit) => underRule(hit, rule));
  if (!sink.message)
    return flowHits(program, site, pattern, around).map((hit) => underRule(hit, rule));

  const { equals, message } = sink;
  // With `blocks`, a setting is a fault only where such a value meets it.
  if (sink.blocks && flowHits(program, site, pattern, around).length === 0) return [];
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
