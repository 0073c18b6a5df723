import type { Node } from "libpg-query";

type KindOf<T> = T extends unknown ? keyof T : never;
export type Kind = KindOf<Node>;
export type Body<K extends Kind> = Extract<Node, Record<K, unknown>>[K];

/** The node's fields, if it is of this kind. */
export function as<K extends Kind>(kind: K, node: Node | undefined): Body<K> | undefined {
  return (node as Partial<Record<K, Body<K>>> | undefined)?.[kind];
}

/** The parts of a dotted name, or the strings of a list. */
export function wordsOf(nodes: Node | Node[] | undefined): string[] {
  return [nodes ?? []].flat().flatMap((node) => {
    const items = as("List", node)?.items;
    if (items) return wordsOf(items);
    return as("String", node)?.sval ?? as("A_Const", node)?.sval?.sval ?? [];
  });
}

export function rolesOf(nodes: Node[] | undefined): string[] {
  return (nodes ?? []).flatMap((node) => {
    const role = as("RoleSpec", node);
    return role?.roletype === "ROLESPEC_PUBLIC" ? "public" : (role?.rolename ?? []);
  });
}

export function optionOf(options: Node[] | undefined, name: string): Node | undefined {
  return options?.map((node) => as("DefElem", node)).find((one) => one?.defname === name)?.arg;
}
