import { regex } from "../model/regex.ts";
import type { Node } from "../syntax/node.ts";

const ACTS = regex`
  ^(?:call|await|yield|named_expression|(?:call|new|await|yield|update|(?:augmented_)?assignment)
  _expression)$
`;
const ONLY_ASKS = regex`
  ^(?:len|range|enumerate|type|str|int|isinstance|hasattr|isNaN|String|Number|Boolean)$
  |^(?:Math\.\w+|Object\.(?:keys|values|entries|hasOwn)|Array\.isArray|Number\.is\w+)$
  |\.(?:includes|indexOf|has|(?:starts|ends)[wW]ith|items|keys|values|lower|toLowerCase|trim)$
  |\/[a-z]*\.test$|\.(?:some|every)$|(?:^|\.)(?:is|has)[A-Z_]\w*$
`;
const MAY_SKIP = /^(?:&&|\|\||\?\?|and|or|\?|if|for_in_clause|=>|lambda)$/;

/** The outermost parts of an expression that may do more than give a value. */
export function effectsOf(node: Node): Node[] {
  const acts = ACTS.test(node.kind)
    ? !ONLY_ASKS.test(node.field("function")?.text ?? "")
    : node.field("operator")?.text === "delete";
  return acts ? [node] : node.children.flatMap(effectsOf);
}

/** The one effect of a condition, if it always happens and can stand as a statement. */
export function soleEffectOf(condition: Node): Node | undefined {
  const [effect, another] = effectsOf(condition);
  if (!effect || another || effect.kind === "named_expression" || !/^[\w$]/.test(effect.text))
    return undefined;
  for (let part = effect; part !== condition && part.parent; part = part.parent) {
    const { tokens } = part.parent;
    const isFirstOperand = part.parent.field("left") === part;
    if (!isFirstOperand && tokens.some(({ kind }) => MAY_SKIP.test(kind))) return undefined;
  }
  return effect;
}

const OPPOSITES: Record<string, string> = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  is: "is not",
  "is not": "is",
};

export const unwrapped = (node: Node): Node =>
  node.kind === "parenthesized_expression" && node.children[0] ? unwrapped(node.children[0]) : node;

/** The opposite of a condition. `not` is the language's operator, with the space after it. */
export function negated(condition: Node, not: string): string {
  const { kind, text, tokens } = unwrapped(condition);
  const [left, operator, right, more] = tokens;
  if (left?.text === not.trim() && operator && !right) return unwrapped(operator).text;
  const opposite = !more && OPPOSITES[operator?.text ?? ""];
  if (left && right && opposite) return `${left.text} ${opposite} ${right.text}`;
  const isTight = /^(?:identifier|attribute|(?:member|call|subscript)(?:_expression)?)$/.test(kind);
  return not + (isTight ? text : `(${text})`);
}
