import { securityRules } from "../../../generated/security-rules.ts";
import {
  DANGERS,
  type Danger,
  KINDS,
  type Lens,
  lastKey,
  type Origin,
  Passed,
  type Program,
  tracerFor,
} from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { CHECKS, CONDITIONS, PICKS } from "./checks/index.ts";
import type { Pattern } from "./prefilter.ts";
import type { Check, Condition, Hit, Pick, Sink, Site } from "./rule.ts";

export const FROM_OUTSIDE = "<from outside>";

const UNCHECKED = Object.fromEntries(
  DANGERS.map((danger) => [danger, { danger, ignoresChecks: true }]),
) as Record<Danger, Lens>;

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

function flowHit(
  program: Program,
  site: Site,
  { rule, sink }: Pattern,
  lineOf: (node: Node) => number,
): RuleHit[] {
  const { danger } = rule;
  if (!danger) return [];
  const tracer = tracerFor(program, danger);
  const rankOf = (origin: Origin): number => KINDS.indexOf(origin.kind);
  const lowest = KINDS.indexOf(sink.blocks ?? rule.blocks ?? "dynamic");
  const passed = sink.isFragment ? Passed.building : 0;
  const values = valuesAt(program, site, sink);
  const traced = values.flatMap((value) => {
    // Reading the conditions round a value costs more than tracing it, and can only make it safer.
    const atWorst = tracerFor(program, UNCHECKED[danger]).originOf(value, sink.path, passed);
    const origin =
      atWorst && rankOf(atWorst) >= lowest ? tracer.originOf(value, sink.path, passed) : undefined;
    return origin && rankOf(origin) >= lowest ? [{ value, origin }] : [];
  });
  const [worst] = traced.sort((a, b) => rankOf(b.origin) - rankOf(a.origin));
  if (!worst) return [];

  const { origin, value } = worst;
  // A route's decorator names the sink, but the fault is where its function returns.
  const node = value.start >= site.node.end ? value : site.node;
  const refined =
    origin.kind === "model" && securityRules.find((other) => other.forModelOutputOf === rule.id);
  const label = sink.label ?? lastKey(site.name);
  const parts = values
    .flatMap((one) => tracer.unsafePartsOf(one, sink.path, passed))
    .map(normalForm);
  return [
    {
      rule: refined ? refined.id : rule.id,
      node,
      message:
        `${origin.label} at line ${lineOf(origin.node)}, ` +
        `reaches ${label} at line ${lineOf(node)}`,
      // Edits to the fixed text round an old value leave the same fault. Input that newly reaches
      // it makes another.
      code: normalForm(site.head),
      parts: origin.kind === "dynamic" ? parts : [...parts, FROM_OUTSIDE],
    },
  ];
}

/** What one sink of one rule makes of a site. */
export function faultAtSite(
  program: Program,
  site: Site,
  pattern: Pattern,
  lineOf: (node: Node) => number,
): RuleHit[] {
  const { rule, sink } = pattern;
  if (sink.when && !(CONDITIONS[sink.when] as Condition)(site, program)) return [];
  if (sink.check)
    return (CHECKS[sink.check] as Check)(site, program).map((hit) => ({ ...hit, rule: rule.id }));
  if (!sink.message) return flowHit(program, site, pattern, lineOf);

  const { equals, message } = sink;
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
