import { argumentsOf, HOLE, type Program } from "../../../flow/index.ts";
import { isolates } from "../../../syntax/frames.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition } from "../rule.ts";

/** A sandbox of which a part is unknown may allow anything. */
function isIsolating(program: Program, values: Node[]): boolean {
  const expr = values[0] && program.expr(program.resolve(values[0]));
  const options = expr?.is === "choice" ? expr.options.map((one) => [one]) : [values];
  return options.every((parts) => {
    const text = parts.map((part) => program.knownText(part)).join(" ");
    return !text.includes(HOLE) && isolates(text);
  });
}

/** What the code gives the `sandbox` of the element that a variable holds. */
function sandboxOf(program: Program, frame: Node | undefined): Node[] | undefined {
  const given = ((frame && program.bindingOf(frame)?.reads) ?? []).flatMap((read): Node[][] => {
    const { user: member } = program.userOf(read);
    const expr = member && program.expr(member);
    const holder = member?.parent;
    if (!holder || expr?.is !== "member") return [];
    const [name, ...rest] = argumentsOf(program.call(holder));
    if (expr.key === "setAttribute") return program.literal(name) === "sandbox" ? [rest] : [];
    if (expr.key !== "sandbox") return [];
    const assigned = program.dialect.assignment(holder)?.value;
    return [assigned ? [assigned] : argumentsOf(program.call(holder.parent))];
  });
  return given.length > 0 ? given.flat() : undefined;
}

/** For `srcdoc` as a JSX attribute, a property or the first argument of `setAttribute`. */
export const fillsOpenFrame: Condition = ({ node, head, call }, program) => {
  if (call && program.literal(call.args[0]?.value) !== "srcdoc") return false;
  if (program.dialect.entry(node)) {
    if (node.kind !== "jsx_attribute") return false;
    const sandbox = node.parent?.children.find((one) => one.children[0]?.text === "sandbox");
    return !sandbox || !isIsolating(program, sandbox.children.slice(1));
  }
  const target = program.expr(head);
  const sandbox = sandboxOf(program, target.is === "member" ? target.object : undefined);
  return !sandbox || !isIsolating(program, sandbox);
};
