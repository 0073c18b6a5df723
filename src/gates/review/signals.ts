import { argumentsOf, NO_PROJECT, Origins, originOf, type Program } from "../../flow/index.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import { regex, regexWith } from "../../model/regex.ts";
import { isSecretName } from "../../secrets/names.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { codeBefore, reachesGuard } from "../security/checks/auth-guard.ts";
import { FROM_OUTSIDE } from "../security/flow-hits.ts";
import { patternsIn } from "../security/prefilter.ts";
import { faultAtSite } from "../security/sinks.ts";
import { findSites } from "../security/sites.ts";
import type { Remark, Reviewer } from "./rule.ts";

/**
 * The sinks of one of the gate's rules, with the bar lowered from untrusted values to dynamic ones.
 */
function dynamicValuesIn(rule: string, mustBeBuilt: boolean): Reviewer {
  return (_, program) => {
    const ask = new Origins(program, NO_PROJECT);
    const patterns = patternsIn(program.dialect.family, program.text).filter(
      (pattern) => pattern.rule.id === rule,
    );
    const hits = findSites(program, patterns, new Origins(program, NO_PROJECT)).flatMap(
      ({ site, patterns: [pattern] }) => {
        const [first] = argumentsOf(site.call);
        const isBuilt = !!first && /^(?:text|call)$/.test(program.expr(program.resolve(first)).is);
        return pattern && (isBuilt || !mustBeBuilt)
          ? faultAtSite(
              program,
              site,
              { ...pattern, sink: { ...pattern.sink, blocks: "dynamic" } },
              { project: NO_PROJECT, ask },
            )
          : [];
      },
    );
    return hits
      .filter(({ parts }) => !parts?.includes(FROM_OUTSIDE))
      .map(({ node, message }) => ({ at: node, message }));
  };
}

export const dynamicPath = dynamicValuesIn("path-traversal", true);
export const dynamicUrl = dynamicValuesIn("ssrf", false);

function callsOf(program: Program, regex: string): Node[] {
  const callees = idiomsOf(program).review?.kinds.callees;
  if (!callees) return [];
  return program.root.findAll({
    any: Object.entries(callees).map(([kind, field]) => ({ kind, has: { field, regex } })),
  });
}

export const dynamicRegex: Reviewer = (_, program) =>
  callsOf(
    program,
    "^(RegExp|re\\.(compile|search|match|fullmatch|sub|findall|finditer|split))$",
  ).flatMap((node): Remark[] => {
    const [source] = argumentsOf(program.call(node));
    const origin =
      source && !/escape|\.replace\(|\.source\b/i.test(program.resolve(source).text)
        ? originOf(program, source, "data")
        : undefined;
    return origin
      ? [
          {
            at: node,
            message: `${origin.label} becomes a regular expression`,
            effort: origin.kind === "dynamic" ? "max" : undefined,
          },
        ]
      : [];
  });

/** A parser's or a model's token is no secret. */
const namesSecret = (name: string): boolean =>
  isSecretName(name) && !/^(?:next|current|last|eos|bos)?_?token$/i.test(name);

function secretNamedIn(program: Program, node: Node): string | undefined {
  const expr = program.expr(node);
  const firstAmong = (parts: Node[]): string | undefined =>
    parts.map((part) => secretNamedIn(program, part)).find(Boolean);
  if (expr.is === "text") return firstAmong(expr.parts.filter((part) => typeof part !== "string"));
  if (expr.is === "record") return firstAmong(expr.entries.map(({ value }) => value));
  if (expr.is !== "name" && expr.is !== "member") return undefined;
  const name = expr.is === "name" ? expr.name : expr.key;
  return name && namesSecret(name) ? name : undefined;
}

export const secretInLog: Reviewer = (_, program) =>
  callsOf(
    program,
    "(?i)^print$|(console|log|logger|logging)" +
      "\\.(log|debug|info|warn|warning|error|exception|trace)$",
  ).flatMap((node) => {
    const name = program
      .call(node)
      ?.args.map(({ value }) => secretNamedIn(program, value))
      .find(Boolean);
    return name ? [{ at: node, message: `\`${name}\` is written to the log`, code: name }] : [];
  });

export const debugMode: Reviewer = (matches, { path }) =>
  /dev|local|example/i.test(path) ? [] : matches.map((at) => ({ at }));

const GUARD_NAME = regex`
  ^(?:\w*[aA]uth(?!or(?!i[sz]))\w*|\w*[gG]uard|\w*_required
  |(?:require|ensure|verify|check|get_?[cC]urrent|getServer)_?
  (?:[uU]ser|[lL]ogin|[aA]dmin|[sS]ession|[tT]oken|[rR]ole)\w*|protect\w*|isLoggedIn)$
`;
const MEANT_TO_BE_OPEN = regexWith("i")`
  log.?(?:in|out)|sign.?(?:in|up)|register|auth|health|status|ping|webhook|callback|public|reset
  |forgot
`;

/**
 * `neighbours` are the texts of the route files beside this one, for frameworks that keep each
 * route in its own.
 */
export function unguardedRoutes(program: Program, neighbours: string[]): Remark[] {
  const endpoints = idiomsOf(program).security.endpointsOf(program);
  if (endpoints.length === 0) return [];
  const own = program.root.findAll(anyKind(program.dialect.kinds.name)).map(({ text }) => text);
  const guards = [
    ...new Set([...own, ...neighbours.flatMap((text) => text.match(/\w+(?=\()/g) ?? [])]),
  ]
    .filter((name) => GUARD_NAME.test(name))
    .slice(0, 10);
  const covered = (guard: string[]): number =>
    endpoints.filter((endpoint) => reachesGuard(program, codeBefore(program, endpoint), guard))
      .length;
  const siblings = endpoints.length - 1 + neighbours.length;
  const usual = guards.find(
    (guard) =>
      covered([guard]) + neighbours.filter((text) => text.includes(`${guard}(`)).length >=
      Math.max(2, siblings * 0.6),
  );
  const open = endpoints.filter(
    (endpoint) =>
      usual &&
      !MEANT_TO_BE_OPEN.test(endpoint.path ?? `${program.path} ${endpoint.label}`) &&
      !reachesGuard(program, codeBefore(program, endpoint), guards),
  );
  return open.map(({ node, label }) => ({
    at: node,
    message: `${label.replaceAll("\0", "…")} lacks \`${usual}\`, which its siblings have`,
    code: label,
  }));
}
