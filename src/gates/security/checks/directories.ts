import { argumentsOf, lastKey } from "../../../flow/index.ts";
import type { Pick } from "../rule.ts";

/** The base and the filter of an LDAP search. */
export const ldapQuery: Pick = ({ call, name }, program) => {
  if (!call || /^re\./.test(name) || call.args.length < 2) return [];
  const [base, second, third] = argumentsOf(call);
  const named = ["filter", "search_filter", "filterstr", "search_base"].flatMap(
    (key) => program.option(call, key) ?? [],
  );
  // python-ldap puts the scope between the two.
  const hasScope = lastKey(name) !== "search" || /SCOPE_/.test(second?.text ?? "");
  const isOptions = !!second && program.expr(program.resolve(second)).is === "record";
  const isCallback = !!program.functionAt(second);
  const filter = hasScope && lastKey(name) !== "searchPaginated" ? third : second;
  const given = isOptions || isCallback ? [base] : [base, filter];
  return [...given.flatMap((value) => value ?? []), ...named];
};
