import type { Node } from "../../syntax/node.ts";
import {
  type Dialect,
  ITEM,
  type Member,
  type Occurrence,
  type Path,
  type Source,
  type Write,
} from "../ir/dialect.ts";
import { CLASSES, FUNCTIONS } from "./expressions.ts";
import { capturesIn } from "./statements.ts";

const SCOPES = new Set([...FUNCTIONS, ...CLASSES, "module"]);
const PATTERNS = new Set([
  "pattern_list",
  "tuple_pattern",
  "list_pattern",
  "list_splat_pattern",
  "dictionary_splat_pattern",
]);

const valueFrom = (node: Node, path: Path = []): Source => ({ is: "value", node, path });

export const definitionOf = (node: Node): Node =>
  node.parent?.kind === "decorated_definition" ? node.parent : node;

export function decoratorsOf(definition: Node): Node[] {
  const decorated = definitionOf(definition).children.filter((child) => child.kind === "decorator");
  return decorated.flatMap((decorator) => decorator.children.slice(0, 1));
}

/** A name that a class body declares is a field, and methods do not see it as a variable. */
function declared(at: Node, from: Source, more: Partial<Write> = {}): Occurrence | undefined {
  const scope = at.closest(SCOPES);
  return scope && !CLASSES.has(scope.kind)
    ? { scope, writes: [{ at, from, into: [], timing: "statement", ...more }] }
    : undefined;
}

function parameterOf(name: Node, node: Node): Occurrence | undefined {
  const fn = node.parent?.parent;
  if (!fn) return undefined;
  const all = node.parent?.children.filter((other) => !other.kind.endsWith("_separator")) ?? [];
  const index = all.indexOf(node) - Number(/^(?:self|cls)\b/.test(all[0]?.text ?? ""));
  const from: Source = {
    is: "parameter",
    fn,
    node,
    index,
    name: name.text,
    path: [],
    rest: node.text.startsWith("**") ? "keys" : node.text.startsWith("*"),
  };
  const writes: Write[] = [{ at: node, from, into: [], timing: "entry", type: node.field("type") }];
  const fallback = node.field("value");
  // A call here, such as Query(), describes the parameter to a framework and is not its value.
  if (fallback && fallback.kind !== "call")
    writes.push({ at: node, from: valueFrom(fallback), into: [], timing: "default" });
  return { scope: fn, writes };
}

function importOf(name: Node, holder: Node): Occurrence | undefined {
  const statement = holder.parent;
  const dotted = holder.field("name") ?? holder;
  const bound = holder.field("alias") ?? dotted.children[0];
  if (
    !statement?.kind.startsWith("import_") ||
    bound !== name ||
    statement.field("module_name") === holder
  )
    return undefined;
  const module = statement.field("module_name")?.text;
  const from: Source = {
    is: "import",
    module: module ?? (dotted === holder ? name.text : dotted.text),
    path: module ? [dotted.text] : [],
  };
  return declared(name, from, { timing: "entry" });
}

const BINDERS = new Set(["with_item", "block", "except_clause"]);
const CASES = new Set(["case_pattern", "block", "module"]);

function captureAt(name: Node): Occurrence | undefined {
  const pattern = name.closest(CASES);
  if (pattern?.kind !== "case_pattern") return undefined;
  return capturesIn(pattern).includes(name) ? declared(name, { is: "unknown" }) : {};
}

export function occurrence(name: Node): Occurrence | undefined {
  const isInCase = /^(?:dotted_name|splat_pattern|as_pattern)$/.test(name.parent?.kind ?? "");
  const capture = isInCase ? captureAt(name) : undefined;
  if (capture) return capture;
  let pattern = name;
  const path: string[] = [];
  const isPattern = (node: Node): boolean =>
    PATTERNS.has(node.kind) || (node.kind === "tuple" && node.parent?.kind === "as_pattern_target");
  for (; pattern.parent && isPattern(pattern.parent); pattern = pattern.parent) {
    if (!pattern.kind.includes("splat") && !pattern.parent.kind.includes("splat"))
      path.unshift(String(pattern.parent.children.indexOf(pattern)));
  }
  const parent = pattern.parent;
  if (!parent) return {};
  const is = (field: string): boolean => parent.field(field) === pattern;
  const right = (): Node => parent.field("right") ?? parent;

  switch (parent.kind) {
    case "attribute":
      return is("attribute") ? undefined : {};
    case "keyword_argument":
      return is("name") ? undefined : {};
    case "parameters":
    case "lambda_parameters":
      return parameterOf(name, pattern);
    case "typed_parameter":
    case "default_parameter":
    case "typed_default_parameter":
      return parent.children[0] === pattern ? parameterOf(name, parent) : {};
    case "assignment":
      if (!is("left")) return {};
      return right() === parent
        ? undefined
        : declared(parent, valueFrom(right(), path), { type: parent.field("type") });
    case "augmented_assignment":
      return is("left")
        ? { writes: [{ at: parent, from: valueFrom(parent), into: [], timing: "append" }] }
        : {};
    case "named_expression":
      return is("name") ? declared(parent, valueFrom(parent.field("value") ?? parent)) : {};
    case "for_statement":
      return is("left") ? declared(pattern, valueFrom(right(), [ITEM, ...path])) : {};
    case "for_in_clause":
      if (!is("left")) return {};
      return {
        scope: parent.parent,
        writes: [
          { at: pattern, from: valueFrom(right(), [ITEM, ...path]), into: [], timing: "entry" },
        ],
      };
    case "as_pattern_target": {
      const holder = parent.parent as Node;
      return holder.closest(BINDERS)?.kind === "with_item"
        ? declared(holder, valueFrom(holder, path))
        : declared(holder, { is: "unknown" }, { timing: "entry" });
    }
    case "function_definition":
    case "class_definition": {
      const made = is("name") ? declared(parent, valueFrom(parent), { timing: "entry" }) : {};
      // Any function can be imported. Only a decorated one is taken to have callers besides those
      // in sight.
      return made?.scope ? { ...made, exported: definitionOf(parent) !== parent } : made;
    }
    case "global_statement":
    case "nonlocal_statement":
      return { notLocalIn: parent.closest(SCOPES) };
    case "dotted_name":
      return parent.parent?.kind === "aliased_import" ? undefined : importOf(name, parent);
    case "aliased_import":
      return importOf(name, parent);
    default:
      return {};
  }
}

/** The fields that web frameworks' base classes fill, as roots of the names in rules/flow. */
const INHERITED: [RegExp, Record<string, string>][] = [
  [/View/, { request: "$request", kwargs: "$route" }],
  [/Mixin/, { request: "$request" }],
  [
    /BaseHTTPRequestHandler|SimpleHTTPRequestHandler/,
    {
      path: "$request.path",
      requestline: "$request.path",
      headers: "$request.headers",
      rfile: "$request.body",
      wfile: "$response",
    },
  ],
  [
    /Handler/,
    {
      request: "$request",
      get_argument: "$input",
      get_query_argument: "$input",
      get_body_argument: "$input",
      get_arguments: "$input",
      get_query_arguments: "$input",
      get_body_arguments: "$input",
      get_cookie: "$input",
      path_kwargs: "$route",
      redirect: "$response.redirect",
      render: "$response.render",
      write: "$response.write",
      finish: "$response.finish",
    },
  ],
];

/** A method that a subclass must replace. */
const ABSTRACT = /^@(?:abc\.)?abstract|\braise NotImplementedError\b.*$|:\s*\.\.\.$/;

export function members(classNode: Node): ReturnType<Dialect["members"]> {
  const member = (
    name: string,
    at: Node,
    from: Source,
    type?: Node,
  ): ReturnType<Dialect["members"]>[number] => ({
    name,
    write: { at, from, into: [], timing: "entry", type },
    isPrivate: name.startsWith("_"),
  });
  const own = (classNode.field("body")?.children ?? []).flatMap((statement): Member[] => {
    const node =
      statement.field("definition") ??
      (statement.kind === "expression_statement" ? statement.children[0] : statement);
    const name = node && (node.field("name") ?? node.field("left"));
    if (!node || name?.kind !== "identifier") return [];
    if (node.kind === "assignment") {
      const [value, type] = [node.field("right"), node.field("type")];
      // An annotated field is one that a dataclass or a model fills from its constructor.
      const isFilled =
        type && !/^[A-Z_\d]+$|^_/.test(name.text) && !/ClassVar|Final/.test(type.text);
      const from: Source = value && !isFilled ? valueFrom(value) : { is: "unknown" };
      return [
        {
          ...member(name.text, node, from, type),
          filled: isFilled ? { fallback: value } : undefined,
        },
      ];
    }
    if (ABSTRACT.test(statement.text)) return [];
    const isGetter = decoratorsOf(node).some(({ text }) => /property$/.test(text));
    const from: Source = isGetter ? { is: "unknown" } : valueFrom(node);
    return [{ ...member(name.text, node, from), getter: isGetter ? node : undefined }];
  });
  const bases = classNode.field("superclasses")?.text ?? "";
  const inherited = Object.entries(INHERITED.find(([pattern]) => pattern.test(bases))?.[1] ?? {});
  const open = inherited.filter(([name]) => !own.some((other) => other.name === name));
  return [
    ...own,
    ...open.map(([name, module]) => member(name, classNode, { is: "import", module, path: [] })),
  ];
}

export function heritage(classNode: Node): ReturnType<Dialect["heritage"]> {
  const listed = classNode.field("superclasses")?.children ?? [];
  const bases = listed
    .filter(({ kind }) => kind !== "keyword_argument")
    .map((base) => (base.kind === "subscript" && base.field("value")) || base);
  return { bases, interfaces: [] };
}

export function ownerOfSelf(self: Node): Node | undefined {
  let fn = self.closest(FUNCTIONS);
  while (fn && !CLASSES.has(fn.closest(SCOPES)?.kind ?? "")) fn = fn.closest(FUNCTIONS);
  return fn;
}
