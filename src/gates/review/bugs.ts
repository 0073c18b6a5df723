import { mutationsOf, type Program } from "../../flow/index.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import { isTestFile } from "../../languages/index.ts";
import { regexWith } from "../../model/regex.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { type Remark, type Reviewer, removal } from "./rule.ts";

const isAsync = (fn: Node | undefined): boolean =>
  /^(?:(?:public|private|protected|static|override)\s+)*async\b(?!\s*(?:function\s*)?\*)/.test(
    fn?.text ?? "",
  );

export function statementsOf(block: Node | undefined): Node[] {
  if (!block) return [];
  return /block$/.test(block.kind) ? (block.child("statement_list") ?? block).children : [block];
}

const lineAround = (text: string, { start, end }: Node): string =>
  text.slice(start, `${text}\n`.indexOf("\n", end));

export const unawaitedCall: Reviewer = (_, program) => {
  const { kinds } = program.dialect;
  const { review } = idiomsOf(program);
  if (!review || !program.text.includes("async")) return [];
  return program.root
    .findAll({ kind: review.kinds.call, inside: anyKind(review.kinds.dropsOrTests) })
    .flatMap((node): Remark[] => {
      const callee = program.call(node)?.callee;
      const fn = program.functionAt(callee);
      if (!callee || !fn || !isAsync(fn) || !review.givesPromise(program, callee, fn)) return [];
      const parent = node.parent as Node;
      if (parent.kind !== "expression_statement") {
        const isTested =
          /^(?:!|not\b)/.test(parent.text) ||
          [parent.kind, parent.parent?.kind].includes("if_statement");
        const harm = "so this tests a promise, which is always true";
        return isTested ? [{ at: node, message: `\`${callee.text}\` is async, ${harm}` }] : [];
      }
      const guardsItself =
        statementsOf(fn.field("body")).some(({ kind }) => kind === "try_statement") ||
        /\.catch\(/.test(fn.text);
      const isForgotten =
        !review.runsUnawaited ||
        (isAsync(node.closest(kinds.function)) &&
          !guardsItself &&
          /\bawait\b/.test(fn.text) &&
          node.closest(kinds.function) !== fn);
      return isForgotten
        ? [{ at: node, message: `\`${callee.text}\` is async, and nothing waits for it` }]
        : [];
    });
};

/** Calls that are commonly tried and allowed to fail. */
const BEST_EFFORT = regexWith("i")`
  close|unlink|\brm|remove|clean|dispose|destroy|abort|cancel|kill|stop|release|rollback|parse
  |json|require|import|stat|access|exists|storage
`;

export const swallowedError: Reviewer = (handlers, _, text) =>
  handlers
    .filter((handler) => !/\/[/*]|#/.test(lineAround(text, handler)))
    .map((handler) => {
      const body = handler.parent?.field("body");
      const isSubstantial =
        !!body &&
        (body.children.length > 1 || /\bawait\b/.test(body.text)) &&
        !BEST_EFFORT.test(body.text) &&
        !/\breturn\b/.test(body.text);
      return {
        at: handler,
        code: normalForm(body ?? handler),
        effort: isSubstantial ? undefined : "high",
      };
    });

export const identicalBranches: Reviewer = (conditions, program) =>
  conditions.flatMap((node) => {
    const { whenTrue, whenFalse, falseBlock } = program.dialect.branch(node) ?? {};
    const other =
      falseBlock?.kind === "else_clause" ? falseBlock.children.at(-1) : (falseBlock ?? whenFalse);
    const isInChain =
      node.parent?.kind === "else_clause" ||
      node.parent?.field("alternative") === node ||
      node.child("elif_clause") ||
      (node.parent?.kind === node.kind && node.kind !== "if_statement");
    const [a, b] = [whenTrue, other].map(
      (side) =>
        side &&
        program
          .codeOf(side as Node)
          .trim()
          .replace(/\s*\n\s*/g, "\n"),
    );
    return a && a === b && !isInChain && !/^(?:\{\s*\}|pass)$/.test(a) ? [{ at: node }] : [];
  });

export const mutableDefault: Reviewer = (parameters, program) =>
  parameters.flatMap((parameter): Remark[] => {
    const binding = program.bindingOf(parameter.field("name") as Node);
    if (!binding || /cache|memo/i.test(binding.name)) return [];
    const isKept = binding.reads.some(
      ({ parent }) =>
        parent?.kind === "return_statement" ||
        (parent?.kind === "assignment" && parent.text.startsWith("self.")),
    );
    const isChanged = mutationsOf(program, binding).length > 0 && binding.writes.length <= 2;
    return [{ at: parameter, effort: isKept || isChanged ? undefined : "high" }];
  });

/** A leftover takes along the import before it, unless that serves other code too. */
function firstOf(leftover: Node): Node {
  const siblings = leftover.parent?.children ?? [];
  const before = siblings[siblings.indexOf(leftover) - 1];
  const module = /^import (i?pdb)$/.exec(before?.text ?? "")?.[1];
  if (!before || !module || !leftover.text.startsWith(module)) return leftover;
  let scope = leftover;
  while (scope.parent && scope.kind !== "function_definition") scope = scope.parent;
  const uses = scope.text.replace(/import i?pdb[;\s]+i?pdb\.set_trace\(\)/g, "");
  return uses.includes(`${module}.`) ? leftover : before;
}

const isAllowedAbove = (text: string, { start }: Node): boolean =>
  /(?:-disable-next-line|biome-ignore).*\n.*$/.test(text.slice(Math.max(0, start - 300), start));

export const leftoverDebugger: Reviewer = (statements, program, text) =>
  statements
    .filter((node) => !/-disable|-ignore|noqa/i.test(lineAround(text, node)))
    .filter((node) => !isAllowedAbove(text, node))
    .filter((node) => {
      const callee = program.call(node.children[0])?.callee;
      return callee?.text !== "breakpoint" || !program.bindingOf(callee);
    })
    .map((node) => ({ at: node, edit: removal({ start: firstOf(node).start, end: node.end }) }));

const DOES_NOTHING =
  /^(?:pass|\.\.\.|return(?: (?:null|nil|None|undefined|\[\]|\{\}|true|false|True|False|""|0))?;?)?$/;

export const notImplemented: Reviewer = (_, program) => {
  const { kinds } = program.dialect;
  const functions = isTestFile(program.path)
    ? []
    : program.root.findAll({
        ...anyKind(kinds.function),
        regex: "(?i)not ?(yet )?implemented|unimplemented|todo",
      });
  return functions.flatMap((fn): Remark[] => {
    const [only, another] = statementsOf(fn.field("body")).filter(
      (statement) =>
        statement.children[0]?.kind !== "string" || statement.kind !== "expression_statement",
    );
    const throws =
      /^(?:throw|raise|panic)\b.*(?:not ?(?:yet )?implemented|unimplemented|todo)/is.test(
        only?.text ?? "",
      );
    const isNote =
      /(?:\/\/|#)\s*todo\W*(?:implement|$)/im.test(fn.text) && DOES_NOTHING.test(only?.text ?? "");
    const name = program.dialect.functionName(fn);
    if (another || !name || !(throws || isNote)) return [];
    const mayBeAbstract =
      fn.parent?.kind === "pair" ||
      (!isNote &&
        !/todo|yet/i.test(fn.text) &&
        (fn.kind.startsWith("method_") ||
          !!fn.closest(kinds.class) ||
          !!fn.closest(kinds.function) ||
          /prototype/.test(fn.parent?.text.slice(0, 80) ?? "") ||
          fn.parent?.kind === "decorated_definition"));
    return [
      {
        at: name,
        message: `\`${name.text}\` is not implemented`,
        effort: mayBeAbstract ? "high" : undefined,
      },
    ];
  });
};

export const duplicateKey: Reviewer = (_, program: Program) => {
  const { review } = idiomsOf(program);
  if (!review) return [];
  return program.root
    .findAll({
      kind: review.kinds.record,
      has: { kind: "pair", follows: { kind: "pair", stopBy: "end" } },
    })
    .flatMap((record) => {
      const seen = new Set<string>();
      return record.children.flatMap((child) => {
        const key = program.dialect.entry(child)?.key;
        return key === undefined || (!seen.has(key) && seen.add(key))
          ? []
          : [{ at: child, message: `the key \`${key}\` is given twice`, code: key }];
      });
    });
};
