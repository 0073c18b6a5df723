import type { Node } from "libpg-query";
import type { Finding } from "../../../../model/finding.ts";
import { findingOf } from "../../../findings.ts";
import { RULE } from "../version.ts";
import { clientRolesOf } from "./api.ts";
import { type Catalog, nameOf, type RowPolicy, type Table } from "./catalog.ts";
import { TABLE_PRIVILEGES } from "./grants.ts";
import { evaluate } from "./values.ts";

const WRITES = ["insert", "update", "delete"];
const POLICY_FIX =
  "Tie the policy to the row's owner, as in `using (auth.uid() = user_id)` and the same " +
  "`with check`. A server with the service key needs no policy.";
const LIST = new Intl.ListFormat("en-GB");

const mayUse = (catalog: Catalog, table: Table, role: string, privilege: string): boolean =>
  catalog.schema(table.schema).usage.allows(role, "usage") && table.grants.allows(role, privilege);

export function tableFaults(table: Table, catalog: Catalog): Finding[] {
  const { api } = catalog;
  const { place, security } = table;
  if (!place || security === "on" || security === "in-doubt" || !api.schemas.includes(table.schema))
    return [];
  const privilegesOf = (role: string): string[] =>
    TABLE_PRIVILEGES.filter((privilege) => mayUse(catalog, table, role, privilege));
  const roles = clientRolesOf(api).filter((role) => privilegesOf(role).length > 0);
  const [first] = roles;
  if (!first) return [];
  const state =
    security === "turned-off"
      ? `row-level security is turned off for \`${nameOf(table)}\``
      : `no migration turns on row-level security for \`${nameOf(table)}\``;
  const who = first === api.anonymousRole ? "anyone" : "any signed-in user";
  const fault = {
    rule: RULE,
    span: place.span,
    message: `${state}, so through the API ${who} may ${LIST.format(privilegesOf(first))} its rows`,
    code: `table ${table.firstName}`,
    parts: roles.flatMap((role) => privilegesOf(role).map((one) => `${role} ${one}`)),
  };
  return [findingOf(place.file, fault)];
}

const covers = ({ roles, command }: RowPolicy, role: string, write: string): boolean =>
  (command === "all" || command === write) && (roles.includes(role) || roles.includes("public"));

/** The condition that decides which rows a write may reach. */
const conditionOf = ({ usingClause, check }: RowPolicy, write: string): Node | undefined =>
  write === "insert" ? (check ?? usingClause) : usingClause;

function openWrites(policy: RowPolicy, table: Table, role: string, catalog: Catalog): string[] {
  const isAnonymous = role === catalog.api.anonymousRole;
  const names = new Map(isAnonymous ? [["auth.role()", role]] : []);
  const isTrue = (condition: Node | undefined): boolean =>
    [true, "true", "t"].includes(evaluate(condition, names) as string | boolean);
  const restricts = (other: RowPolicy, write: string): boolean =>
    !other.isPermissive &&
    covers(other, role, write) &&
    [conditionOf(other, write), write === "update" ? other.check : undefined].some(
      (condition) => condition && !isTrue(condition),
    );
  return WRITES.filter(
    (write) =>
      // A signed-in user who only adds rows touches nobody else's.
      (isAnonymous || write !== "insert") &&
      covers(policy, role, write) &&
      isTrue(conditionOf(policy, write)) &&
      mayUse(catalog, table, role, write) &&
      ![...table.policies.values()].some((other) => restricts(other, write)),
  );
}

export function policyFaults(table: Table, catalog: Catalog): Finding[] {
  const { api } = catalog;
  // Supabase serves its storage tables through an API of their own.
  if (!api.schemas.includes(table.schema) && !(api.isSupabase && table.schema === "storage"))
    return [];
  return [...table.policies].flatMap(([name, policy]) => {
    const open = clientRolesOf(api)
      .map((role) => ({ role, writes: openWrites(policy, table, role, catalog) }))
      .filter(({ writes }) => writes.length > 0);
    const [first] = open;
    if (!policy.isPermissive || !first) return [];
    const who = first.role === api.anonymousRole ? "anyone" : "any signed-in user";
    const finding = findingOf(policy.place.file, {
      rule: RULE,
      span: policy.place.span,
      message: `the policy \`${name}\` lets ${who} ${LIST.format(first.writes)} any row of \`${nameOf(table)}\``,
      code: `policy on ${table.firstName}`,
      parts: open.flatMap(({ role, writes }) => writes.map((write) => `${role} ${write}`)),
    });
    return [{ ...finding, fix: POLICY_FIX }];
  });
}
