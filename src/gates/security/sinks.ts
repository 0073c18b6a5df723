import { securityRules } from "../../../generated/security-rules.ts";
import { lastKey } from "../../flow/name-table.ts";
import type { Program } from "../../flow/program.ts";
import { KINDS, type Origin } from "../../flow/step.ts";
import { tracerFor } from "../../flow/tracer.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { CHECKS, CONDITIONS } from "./checks/index.ts";
import type { Check, Condition, Hit, Sink, Site } from "./rule.ts";
import type { Pattern } from "./sites.ts";

export interface RuleHit extends Hit {
  rule: string;
}

function valuesAt(program: Program, site: Site, sink: Sink): Node[] {
  const { call } = site;
  if (!call) return site.value ? [site.value] : [];
  if (sink.arg === "all") return call.args.map((arg) => arg.value);
  const value = sink.option ? program.option(call, sink.option) : program.argument(call, ...(sink.arg ?? [0]));
  return value ? [value] : [];
}

function flowHit(program: Program, site: Site, { rule, sink }: Pattern, lineOf: (node: Node) => number): RuleHit[] {
  if (!rule.danger) return [];
  const tracer = tracerFor(program, rule.danger);
  const rankOf = (origin: Origin): number => KINDS.indexOf(origin.kind);
  const lowest = KINDS.indexOf(sink.blocks ?? rule.blocks ?? "dynamic");
  const values = valuesAt(program, site, sink);
  const origins = values.flatMap((value) => tracer.originOf(value, sink.path) ?? []).filter((origin) => rankOf(origin) >= lowest);
  const [origin] = origins.sort((a, b) => rankOf(b) - rankOf(a));
  if (!origin) return [];

  const refined = origin.kind === "model" && securityRules.find((other) => other.forModelOutputOf === rule.id);
  const label = sink.label ?? lastKey(site.name);
  const parts = values.flatMap((value) => tracer.unsafePartsOf(value, sink.path)).map(normalForm);
  return [
    {
      rule: refined ? refined.id : rule.id,
      node: site.node,
      message: `${origin.label} at line ${lineOf(origin.node)}, reaches ${label} at line ${lineOf(site.node)}`,
      // Edits to the fixed text round an old value leave the same fault. Input that newly reaches it makes another.
      code: normalForm(site.head),
      parts: origin.kind === "dynamic" ? parts : [...parts, "<from outside>"],
    },
  ];
}

/** What one sink of one rule makes of a site. */
export function judgeSite(program: Program, site: Site, pattern: Pattern, lineOf: (node: Node) => number): RuleHit[] {
  const { rule, sink } = pattern;
  if (sink.when && !(CONDITIONS[sink.when] as Condition)(site, program)) return [];
  if (sink.check) return (CHECKS[sink.check] as Check)(site, program).map((hit) => ({ ...hit, rule: rule.id }));
  if (!sink.message) return flowHit(program, site, pattern, lineOf);

  const { equals, message } = sink;
  const value =
    equals && valuesAt(program, site, sink).find((node) => equals.some((literal) => literal === program.literal(node)));
  if (equals && !value) return [];
  return [{ rule: rule.id, node: site.node, message, code: `${normalForm(site.head)}${value ? normalForm(value) : ""}` }];
}
