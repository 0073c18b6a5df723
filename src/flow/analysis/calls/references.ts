import { posix } from "node:path";
import { cached } from "../../../model/maps.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import { DEFAULT, WHOLE } from "../../ir/dialect.ts";
import { offersAllNames, type Program } from "../../ir/program.ts";

const escaped = (word: string): string => word.replace(/[^\w]/g, "\\$&");
const knownReferences = (): Map<string, Node[]> => new Map();

/** The word by which other files name a module: its file's, or its folder's for an index. */
export function stemOf({ path }: Program): string {
  const { name, dir } = posix.parse(path);
  return name === "index" ? posix.basename(dir) || name : name;
}

export const isUnnamed = (key: string): boolean => key === DEFAULT || key === WHOLE;

/** The variables that a short statement declares, such as an import. */
function variablesNear(program: Program, node: Node): Binding[] {
  const { kinds } = program.dialect;
  let statement = node;
  while (statement.parent && !kinds.block.has(statement.parent.kind)) statement = statement.parent;
  return statement
    .findAll(anyKind(kinds.name))
    .flatMap((name) => program.bindings.of(name) ?? [])
    .filter(({ writes }) => writes.some(({ at }) => contains(statement, at)));
}

/** The expressions of a file that may take something out of an object or a module by this key. */
export function referencesTo(program: Program, key: string): Node[] {
  return cached(program.shared(knownReferences), key, () => {
    const { kinds } = program.dialect;
    const takesKey = ({ writes }: Binding): boolean =>
      writes.some(({ from }) => from.is !== "unknown" && from.path.at(-1) === key);
    const words = program.bindings.words
      .nodesOf(key)
      .filter(({ kind }) => kind.includes("identifier"));
    const taken = new Set<Binding>();
    const found = words.flatMap((word): Node[] => {
      const { parent } = word;
      const expr = parent && kinds.member.has(parent.kind) ? program.expr(parent) : undefined;
      if (parent && expr?.is === "member" && expr.object !== word) return [parent];
      const isName = kinds.name.has(word.kind);
      // The name of a method stands for the whole member where the grammar has no node for that.
      if (isName && program.dialect.userOf && program.expr(word).is === "member") return [word];
      if (isName && program.dialect.occurrence(word) && !program.bindings.of(word)) return [word];
      const isOwnName = isName && program.bindings.of(word);
      const holder = parent?.text === word.text ? parent.parent : parent;
      // Under another name, as in `{ key as alias }` or `{ key: alias }`.
      const alias = holder?.children.length === 2 ? holder.children[1] : undefined;
      const names = isOwnName
        ? [word]
        : ([alias].filter((one) => one && kinds.name.has(one.kind)) as Node[]);
      const bindings = names.flatMap((name) => program.bindings.of(name) ?? []);
      return bindings
        .filter((one) => !taken.has(one) && taken.add(one) && takesKey(one))
        .flatMap(({ reads }) => reads);
    });
    return [...new Set(found)];
  });
}

/** The expressions of a file that may stand for the whole of the module with this stem. */
export function referencesToModule(program: Program, stem: string): Node[] {
  const regex = `^.(.*/)?${escaped(stem)}(/index)?(\\.\\w+)?/?.$`;
  return program.root
    .findAll({ ...anyKind(program.dialect.kinds.string), regex })
    .flatMap((specifier) => {
      const call = specifier.parent?.parent;
      const variables = variablesNear(program, specifier);
      return [
        ...(call && program.call(call) ? [call] : []),
        ...variables.flatMap(({ reads }) => reads),
      ];
    });
}

/** The names under which other files can take a variable, or an expression, from this one. */
export function exportedNames(program: Program, subject: Binding | Node): string[] {
  const listed = program.exports().filter((one) => {
    if (!("node" in one)) return false;
    const node = program.dialect.unwrap(one.node);
    return node === subject || ("reads" in subject && program.bindings.of(node) === subject);
  });
  const isVisible = "reads" in subject && !subject.scope.parent && offersAllNames(program);
  return [...listed.map(({ name }) => name), ...(isVisible ? [subject.name] : [])];
}

/** The other names under which a file passes on what it takes from elsewhere by this key. */
export function renamedExports(program: Program, key: string, stem: string): string[] {
  return program.exports().flatMap((one) => {
    if (!("module" in one) || one.name === key || one.path.length === 0) return [];
    const isTaken = isUnnamed(key)
      ? one.path[0] === DEFAULT && one.module.includes(stem)
      : one.path[0] === key;
    return isTaken ? [one.name] : [];
  });
}

/** The callees that name no function of their own, in the functions round these places. */
export function namelessCalleesNear(program: Program, places: Node[]): Node[] {
  const isNameless = (callee: Node): boolean => {
    const expr = program.expr(callee);
    if (expr.is !== "name") return expr.is !== "member" || callee.text.endsWith("]");
    return program.definitions(callee).some(({ timing }) => timing === "statement");
  };
  const callees = [...new Set(places.map((place) => program.ownerOf(place)))]
    .flatMap((owner) => owner.findAll(anyKind(program.dialect.kinds.call)))
    .flatMap((site) => program.call(site)?.callee ?? []);
  return callees.filter(isNameless);
}
