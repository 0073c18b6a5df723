import { posix } from "node:path";
import { type Call, decoratorsOf, definitionOf, type Program } from "../../flow/index.ts";
import { contains, type Node } from "../../syntax/node.ts";
import type { Mock } from "../contract/test-rigs.ts";

const PATCHES = "^((\\w+\\.)*patch(\\.object)?|monkeypatch\\.setattr)$";
const MOCK_LIBRARY = /(?:^|\.)(?:mock|mocker|monkeypatch)\./;
const HOLDERS = new Set(["decorator", "with_clause", "function_definition"]);

const callsOf = (scope: Node, regex: string): Node[] =>
  scope.findAll({ kind: "call", has: { field: "function", regex } });

export function moduleParts(specifier: string, from: string): string[] {
  const name = specifier.replace(/^\.+/, "");
  const dots = specifier.length - name.length;
  const folder = dots > 0 ? posix.join(from, "../".repeat(dots)) : "";
  const parts = [...folder.split("/"), ...name.split(".")].filter((part) => /\w/.test(part));
  return parts[0] === "src" ? parts.slice(1) : parts;
}

function activityOf(program: Program, node: Node): Mock["isActiveAt"] {
  const holder = node.closest(HOLDERS);
  if (holder?.kind !== "function_definition") {
    const scope = holder?.parent;
    return (use) => !!scope && contains(scope, use);
  }
  const name = holder.field("name")?.text ?? "";
  const fixture = decoratorsOf(holder).find(({ text }) => text.includes("fixture"));
  const isForAll = /^set_?up/i.test(name) || !!fixture?.text.includes("autouse");
  const owner = holder.closest(program.dialect.kinds.class) ?? program.root;
  return (use, test) => {
    if (callsOf(test.node, "\\.(undo|stop|stopall)$").some(({ end }) => end <= use.start))
      return false;
    if (contains(definitionOf(holder), use)) return node.end <= use.start;
    const parameters = test.body?.parent?.field("parameters")?.findAll({ kind: "identifier" });
    const isAskedFor = !!fixture && !!parameters?.some(({ text }) => text === name);
    return contains(owner, use) && (isForAll || isAskedFor);
  };
}

function targetOf(program: Program, call: Call): Pick<Mock, "owner" | "key"> | undefined {
  const first = program.argument(call, 0, "target");
  const dotted = program.literal(first);
  if (typeof dotted === "string") {
    const parts = moduleParts(dotted, program.path);
    return { owner: parts.slice(0, -1), key: parts.at(-1) };
  }
  const key = program.literal(program.argument(call, 1, "attribute", "name"));
  return first && typeof key === "string" ? { owner: first, key } : undefined;
}

export function mocksIn(program: Program): Mock[] {
  return callsOf(program.root, PATCHES).flatMap((node) => {
    const call = program.call(node) as Call;
    const isMock = [program.nameOf(call.callee), call.callee.text].some((name) =>
      MOCK_LIBRARY.test(name),
    );
    const target = isMock && !program.argument(call, "wraps") && targetOf(program, call);
    return target
      ? [{ node, ...target, reachesImportedNames: false, isActiveAt: activityOf(program, node) }]
      : [];
  });
}
