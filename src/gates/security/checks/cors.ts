import { argumentsOf, callTaking, originOf, type Program } from "../../../flow/index.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Condition, Detector, Hit } from "../rule.ts";
import { callWithEntry, itemsOf, siblingOf } from "./values.ts";

const MATCHES_ALL = /^(?:\*|\^?(?:https\??:\\?\/\\?\/)?\.[*+]\$?)$/;

/**
 * A callback that approves every origin: it has no test, and answers with true or with the origin
 * itself.
 */
function approvesAll(program: Program, fn: Node): boolean {
  const tests = fn
    .findAll(anyKind(program.dialect.kinds.branch))
    .filter(({ kind }) => kind !== "binary_expression");
  const isYes = (value: Node | undefined): boolean => {
    const expr = value && program.expr(value);
    const first = expr?.is === "operation" && expr.operator === "or" ? expr.operands[0] : value;
    return (
      !!first &&
      (program.literal(first) === true ||
        (program.bindingOf(first)?.scope === fn &&
          program.definitions(first)[0]?.from.is === "parameter"))
    );
  };
  const callbacks = fn
    .findAll(anyKind(program.dialect.kinds.call))
    .flatMap((node) => program.call(node) ?? []);
  const answers = [
    ...program.resultsOf(fn),
    ...callbacks.filter(({ callee }) => isYes(callee)).map((call) => argumentsOf(call)[1]),
  ];
  return tests.length === 0 && answers.some(isYes);
}

function isAnyOrigin(program: Program, value: Node): boolean {
  return itemsOf(program, value).some((item) => {
    const expr = program.expr(program.resolve(item));
    if (expr.is === "function") return approvesAll(program, program.resolve(item));
    if (expr.is === "literal") return expr.value === true || MATCHES_ALL.test(String(expr.value));
    return expr.is === "regex"
      ? MATCHES_ALL.test(expr.source)
      : originOf(program, item, "host")?.kind === "untrusted";
  });
}

const ORIGIN_KEYS = ["origin", "origins", "allow_origins", "allow_origin_regex"];

export const allowsAnyOrigin: Condition = ({ form, node, name }, program) => {
  if (form === "assign")
    return program.mentions(/^CORS_(?:ALLOW_ALL_ORIGINS|ORIGIN_ALLOW_ALL)\s*=\s*True/m);
  const perResource = siblingOf(program, node, "resources")?.findAll({ kind: "pair" }) ?? [];
  const nested = perResource.flatMap((pair) =>
    program.dialect.entry(pair)?.key === "origins" ? pair.children.slice(1) : [],
  );
  const origins = [...ORIGIN_KEYS.flatMap((key) => siblingOf(program, node, key) ?? []), ...nested];
  if (origins.length > 0) return origins.some((origin) => isAnyOrigin(program, origin));
  // With no list, Flask-CORS and the cors package allow every origin.
  const host = callWithEntry(program, node);
  const isComplete =
    !node.parent?.children.some(({ kind }) => /splat|spread/.test(kind)) &&
    !program.mentions(/CORS_ORIGINS/);
  return (
    isComplete &&
    name !== "allow_credentials" &&
    !!host &&
    /^(?:flask_cors\.\w+|cors|@koa\/cors)$/.test(program.nameOf(host.callee))
  );
};

const GIVES_ORIGINS =
  "(?i)^(\\w+\\.)*(set|add)?(allow(ed)?(all)?origin(s|patterns?|func)?|origins|originPatterns)$";

/** For options that are set one by one, by keys, assignments or calls, in one function. */
export const anyOriginNearby: Condition = ({ node, form }, program) => {
  const { dialect } = program;
  const nearest = form === "key" ? node.parent : node.closest(new Set(["expression_statement"]));
  const sitesIn = (scope: Node | undefined): Node[] =>
    scope?.findAll(dialect.sitesMatching(GIVES_ORIGINS, false)) ?? [];
  const near = sitesIn(nearest);
  return (near.length > 0 || form === "key" ? near : sitesIn(program.ownerOf(node))).some(
    (site) => {
      const given = dialect.entry(site) ?? dialect.assignment(site);
      return (given ? [given.value] : argumentsOf(program.call(site))).some((value) =>
        isAnyOrigin(program, value),
      );
    },
  );
};

/**
 * The value that goes with a header's name: in a call, an object, an assignment, or a `{ key, value
 * }` pair.
 */
function headerValue(program: Program, name: Node): Node | undefined {
  const { dialect } = program;
  const holder = name.parent as Node;
  const entry = dialect.entry(holder);
  if (entry) return entry.value === name ? siblingOf(program, holder, "value") : entry.value;
  const assigned = holder.parent && dialect.assignment(holder.parent);
  return assigned?.target === holder
    ? assigned.value
    : argumentsOf(callTaking(program, name)?.call)[1];
}

export const corsHeaders: Detector = {
  rule: "cors-with-credentials",
  find(program) {
    const { kinds } = program.dialect;
    const headers = (word: string): { name: Node; value: Node }[] =>
      program.root
        .findAll({ ...anyKind(kinds.string), regex: `(?i)^.access-control-allow-${word}.$` })
        .flatMap((name) => {
          const value = headerValue(program, name);
          return value ? [{ name, value }] : [];
        });
    const allowing = headers("credentials").filter(
      ({ value }) => String(program.literal(value)) === "true",
    );
    const scopes = new Set(allowing.map(({ name }) => name.closest(kinds.function)));
    return headers("origin")
      .filter(
        ({ name }) => !/allow/i.test(name.closest(kinds.branch)?.field("condition")?.text ?? ""),
      )
      .filter(
        ({ name, value }) =>
          scopes.has(name.closest(kinds.function)) && isAnyOrigin(program, value),
      )
      .map(
        ({ name }): Hit => ({
          node: name,
          message: "any origin is allowed together with credentials",
        }),
      );
  },
};
