import { holderOf, originOf, type Program } from "../../flow/index.ts";
import { idiomsOf } from "../../languages/idioms.ts";
import type { TextEdit } from "../../model/finding.ts";
import { regex } from "../../model/regex.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { statementsOf } from "./bugs.ts";
import type { Remark, Reviewer } from "./rule.ts";

export const needlessNesting: Reviewer = (plainIfs, _, text) => {
  const plain = new Set(plainIfs);
  return plainIfs.flatMap((outer) => {
    const [inner, another] = statementsOf(outer.field("consequence"));
    return inner &&
      !another &&
      plain.has(inner) &&
      !/\/[/*]|#/.test(text.slice(outer.start, inner.start))
      ? [{ at: outer.field("condition") ?? outer }]
      : [];
  });
};

function forwards(program: Program, fn: Node): Remark[] {
  const [result, another] = program.resultsOf(fn);
  const call =
    !another && statementsOf(fn.field("body")).length === 1 ? program.call(result) : undefined;
  const parameters = (fn.field("parameters")?.children ?? [])
    .map((parameter) => (parameter.field("pattern") ?? parameter).text)
    .join();
  if (
    call?.form !== "call" ||
    call.callee.kind !== "identifier" ||
    !parameters ||
    call.args.map(({ value }) => value.text).join() !== parameters
  )
    return [];
  const holder = holderOf(program, fn);
  const isPrivate =
    holder &&
    !holder.exported &&
    idiomsOf(program).review?.isPrivateName(holder.name) &&
    !program.dialect.kinds.class.has(holder.scope.kind);
  return isPrivate
    ? [
        {
          at: program.dialect.functionName(fn) ?? fn,
          message: `\`${holder.name}\` only hands its arguments to \`${call.callee.text}\``,
          effort: "high",
        },
      ]
    : [];
}

export const needlessWrapper: Reviewer = (_, program, text) => {
  const { review } = idiomsOf(program);
  if (!review) return [];
  const handlers = program.root.findAll({ kind: review.kinds.errorHandler });
  const rethrows = handlers.filter((handler) => {
    const isOnly = handler.parent?.children.every(
      (other) => other === handler || !/^(?:except|else)_clause$/.test(other.kind),
    );
    return (
      isOnly &&
      /^catch(\w+)(?::\w+)?\{throw\1\}$|^except[^:]*:raise$/.test(
        withoutLayout(text.slice(handler.start, handler.end)),
      )
    );
  });
  return [
    ...rethrows.map((at) => ({ at, message: "this handler only rethrows" })),
    ...program.root
      .findAll(anyKind(program.dialect.kinds.function))
      .flatMap((fn) => forwards(program, fn)),
  ];
};

const CODE_LINE = regex`
  [;{]$|^[})\]]+[;,]?$|^(?:(?:const|let|var) [\w{[]
  |import .*from |from [\w.]+ import |return\b.*[\w)\]]\)?$(?<![a-z] [a-z]+ [a-z]+)
  |(?:def|class) \w+.*:$|(?:if|for|while|elif|with) .*[(=.[_].*:$)|^[\w.[\]"']+ [+:-]?= \S
  |^(?:await )?[\w.]+\(.*[(),]$|^\w+: .*,$
`;
const FEWEST_LINES = 3;

export const commentedOutCode: Reviewer = (_, program, text) => {
  const runs: Node[][] = [];
  for (const comment of program.root.comments().filter(({ text }) => !text.startsWith("/*"))) {
    const last = runs.at(-1)?.at(-1);
    if (last && /^\n[ \t]*$/.test(text.slice(last.end, comment.start))) runs.at(-1)?.push(comment);
    else runs.push([comment]);
  }
  return runs.flatMap((run) => {
    const lines = run
      .map((comment) => comment.text.replace(/^(?:\/\/+|#+)/, "").trim())
      .filter(Boolean);
    // Prose before or among the lines makes them an example or an explanation.
    const isCode =
      lines.length >= FEWEST_LINES &&
      lines.every((line) => CODE_LINE.test(line)) &&
      !/config|settings|conf\.py|example/i.test(program.path);
    return isCode
      ? [
          {
            at: { start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 },
            message: `${lines.length} lines of code are commented out`,
          },
        ]
      : [];
  });
};

const READS_TEXT =
  /\.(?:textContent|innerText|message)$|(?:input|field|textarea|target)\w*\.value$/i;
const NAMED_AS_TEXT = /(?:^|[._a-z])(?:[nN]ame|[eE]mail|[cC]ount|[tT]otal|[sS]core)$/;

/**
 * A value that is only read. One that was escaped, built or returned by a call may be markup,
 * whatever its name.
 */
function isRaw(program: Program, node: Node): boolean {
  const isRead = (value: Node): boolean =>
    /^(?:name|member)$/.test(program.expr(program.resolve(value)).is);
  const writes = program.definitions(node);
  return (
    isRead(node) &&
    writes.every(({ from }) => from.is !== "value" || from.path.length > 0 || isRead(from.node)) &&
    originOf(program, node, "html") !== undefined
  );
}

/**
 * For an assignment to `innerHTML` whose value is certainly meant as text: the edit that says so.
 */
export function asTextContent(program: Program, node: Node): TextEdit | undefined {
  const { target, value } =
    (node.kind === "assignment_expression" && program.dialect.assignment(node)) || {};
  const property = target?.field("property");
  if (
    !value ||
    !target ||
    property?.text !== "innerHTML" ||
    program.expr(program.resolve(target.field("object") as Node)).is === "record" ||
    /template|tpl|script|style/i.test(program.resolve(target.field("object") as Node).text)
  )
    return undefined;
  const isText = (part: string | Node, isInProse: boolean): boolean => {
    const fixed = typeof part === "string" ? part : program.literal(part);
    if (typeof part === "string" || fixed !== undefined)
      return fixed !== null && !/[<&\r]/.test(String(fixed));
    const expr = program.expr(part);
    const hasProse =
      expr.is === "text" &&
      expr.parts.some((one) =>
        /\p{L}{2}/u.test(typeof one === "string" ? one : String(program.literal(one) ?? "")),
      );
    const code = program.dialect.unwrap(part).text;
    return expr.is === "text"
      ? expr.parts.every((one) => isText(one, hasProse))
      : (READS_TEXT.test(code) || (isInProse && NAMED_AS_TEXT.test(code))) && isRaw(program, part);
  };
  return isText(value, false) && program.literal(value) !== ""
    ? { ...property.span, text: "textContent" }
    : undefined;
}

export const textAsHtml: Reviewer = (assignments, program) =>
  assignments.flatMap((node) => {
    const edit = asTextContent(program, node);
    return edit ? [{ at: node, edit }] : [];
  });
