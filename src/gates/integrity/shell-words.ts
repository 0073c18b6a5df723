import type { Node } from "../../syntax/node.ts";

/** The variables whose values are known. `?` is the last status, and `@` the arguments. */
export type Variables = Readonly<Record<string, string>>;

const EXPANSION = /\\(.)|\$(?:\{(\w+|[?@*])(?::?-([^}$]*))?\}|(\w+|[?@*]))/gs;

/** What is not known stays as it is written. */
function substituted(text: string, variables: Variables): string {
  return text.replace(EXPANSION, (whole, escaped, braced, fallback, bare) => {
    const name = (braced ?? bare)?.replace("*", "@");
    if (!name) return escaped;
    return Object.hasOwn(variables, name) ? variables[name] || (fallback ?? "") : whole;
  });
}

export function valueAt(node: Node | undefined, variables: Variables): string {
  if (!node) return "";
  if (node.kind === "raw_string") return node.text.slice(1, -1);
  if (node.kind === "concatenation" || node.kind === "command_name")
    return node.children.map((part) => valueAt(part, variables)).join("");
  if (node.kind === "array") return node.children.map((one) => valueAt(one, variables)).join(" ");
  const text = node.kind === "string" ? node.text.slice(1, -1) : node.text;
  return substituted(text.replace(/\[[@*]\]\}/g, "}"), variables);
}

export const isKnown = (value: string): boolean => !/[$`]/.test(value);

export function wordsOf(nodes: Node[], variables: Variables): string[] {
  return nodes.flatMap((node) => {
    const value = valueAt(node, variables);
    const isSplit = /^\$[{\w@*]|^"\$\{?(?:@|\w+\[@\])\}?"$/.test(node.text);
    return isSplit ? value.split(/\s+/).filter(Boolean) : [value];
  });
}

const COMPARISONS: Record<string, (left: string, right: string) => boolean> = {
  "=": (left, right) => left === right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "-eq": (left, right) => Number(left) === Number(right),
  "-ne": (left, right) => Number(left) !== Number(right),
  "-gt": (left, right) => Number(left) > Number(right),
  "-ge": (left, right) => Number(left) >= Number(right),
  "-lt": (left, right) => Number(left) < Number(right),
  "-le": (left, right) => Number(left) <= Number(right),
  ">": (left, right) => Number(left) > Number(right),
};

/** The answer of `test`, where its words alone decide it. */
export function answerOf(words: string[]): boolean | undefined {
  const [first = "", second = "", third = ""] = words;
  if (!words.every(isKnown)) return undefined;
  if (words.length === 1) return first !== "";
  if (words.length === 2) return /^-[nz]$/.test(first) ? (first === "-z") === !second : undefined;
  return words.length === 3 && Object.hasOwn(COMPARISONS, second)
    ? COMPARISONS[second]?.(first, third)
    : undefined;
}

/** The answer of `(( … ))`, for one value or a comparison of two. */
export function answerOfArithmetic(text: string, variables: Variables): boolean | undefined {
  const words =
    substituted(text.replace(/(?<![$\w{])[a-z_]\w*/gi, "$$$&"), variables).match(
      /[<>=!]+|[^\s<>=!()]+/g,
    ) ?? [];
  return answerOf(words.length === 1 ? [...words, "-ne", "0"] : words);
}
