import type { Node } from "../../syntax/node.ts";
import {
  type Dialect,
  ITEM,
  KEYS,
  type Occurrence,
  type Path,
  type Source,
  type Write,
} from "../ir/dialect.ts";
import { CLASSES, FUNCTIONS, keyOf } from "./expressions.ts";
import { positionIn } from "./statements.ts";

export const BLOCKS = new Set(["program", "statement_block", "switch_case", "switch_default"]);
const FUNCTION_SCOPES = new Set([...FUNCTIONS, "program"]);
const BLOCK_SCOPES = new Set([
  "program",
  "statement_block",
  "switch_body",
  "for_statement",
  "for_in_statement",
]);
const PROGRAM = new Set(["program"]);

const valueFrom = (node: Node, path: Path = []): Source => ({ is: "value", node, path });
const isExported = (declaration: Node | undefined): boolean =>
  declaration?.parent?.kind === "export_statement";

interface Target {
  /** The whole pattern of which the name is a part. */
  pattern: Node;
  path: string[];
  defaults: Write[];
  rest: boolean;
}

/** Climbs from a name to the top of the destructuring pattern that binds it. */
function targetOf(name: Node): Target {
  const target: Target = {
    pattern: name,
    path: name.kind === "shorthand_property_identifier_pattern" ? [name.text] : [],
    defaults: [],
    rest: false,
  };
  for (let parent = name.parent; parent; parent = parent.parent) {
    const { pattern, path } = target;
    if (parent.kind === "pair_pattern" && parent.field("value") === pattern)
      path.unshift(keyOf(parent.field("key")) ?? ITEM);
    else if (parent.kind === "array_pattern") {
      if (pattern.kind !== "rest_pattern") path.unshift(String(positionIn(parent, pattern)));
    } else if (parent.kind.endsWith("assignment_pattern") && parent.field("left") === pattern) {
      const inside = parent.kind === "object_assignment_pattern" ? path.slice(1) : [...path];
      target.defaults.push({
        at: parent,
        from: valueFrom(parent.field("right") ?? parent, inside),
        into: [],
        timing: "default",
      });
    } else if (parent.kind !== "object_pattern" && parent.kind !== "rest_pattern") break;
    target.pattern = parent;
    target.rest = parent.kind === "rest_pattern";
  }
  return target;
}

function parameterOf(
  name: Node,
  { pattern, path, defaults, rest }: Target,
  node: Node,
): Occurrence | undefined {
  const list = node.parent as Node;
  const fn = list.kind === "formal_parameters" ? list.parent : list;
  if (!fn || !FUNCTIONS.has(fn.kind)) return undefined;
  const index =
    list === fn
      ? 0
      : list.children.filter((other) => other.field("pattern")?.kind !== "this").indexOf(node);
  const from: Source = {
    is: "parameter",
    fn,
    node,
    index,
    name: path.length === 0 ? name.text : undefined,
    path,
    rest,
  };
  const fallback = node === pattern ? undefined : node.field("value");
  const writes: Write[] = [
    { at: node, from, into: [], timing: "entry", type: node.field("type") },
    ...defaults,
  ];
  if (fallback)
    writes.push({ at: node, from: valueFrom(fallback, path), into: [], timing: "default" });
  return { scope: fn, writes };
}

function importOf(name: Node, parent: Node): Occurrence | undefined {
  if (parent.kind === "import_specifier" && (parent.field("alias") ?? name) !== name)
    return undefined;
  const holder =
    parent.kind === "import_require_clause" ? parent : name.closest(new Set(["import_statement"]));
  const module = holder?.field("source")?.text.slice(1, -1) ?? "";
  const imported = parent.kind === "import_specifier" ? keyOf(parent.field("name")) : undefined;
  const from: Source = {
    is: "import",
    module,
    path: imported && imported !== "default" ? [imported] : [],
    isDefault: imported === "default" || parent.kind === "import_clause",
  };
  return { scope: name.closest(PROGRAM), writes: [{ at: name, from, into: [], timing: "entry" }] };
}

function declaratorOf({ path, defaults }: Target, declarator: Node): Occurrence {
  const declaration = declarator.parent as Node;
  const scope = declaration.closest(
    declaration.kind === "variable_declaration" ? FUNCTION_SCOPES : BLOCK_SCOPES,
  );
  const value = declarator.field("value");
  const type = path.length === 0 ? declarator.field("type") : undefined;
  const writes: Write[] = value
    ? [
        { at: declarator, from: valueFrom(value, path), into: [], timing: "statement", type },
        ...defaults,
      ]
    : [];
  // An ambient variable gets its value elsewhere, and so does an exported `let`, which is how
  // Svelte declares a prop.
  const isSetElsewhere =
    declaration.parent?.kind === "ambient_declaration" ||
    (isExported(declaration) && declaration.text.startsWith("let"));
  if (isSetElsewhere)
    writes.push({ at: declarator, from: { is: "unknown" }, into: [], timing: "default", type });
  return { scope, writes, exported: isExported(declaration) };
}

function loopVariableOf({ pattern, path, defaults }: Target, loop: Node): Occurrence {
  const from = valueFrom(
    loop.field("right") ?? loop,
    loop.field("operator")?.text === "in" ? [KEYS] : [ITEM, ...path],
  );
  const keyword = loop.field("kind")?.text;
  const scope = keyword === "var" ? loop.closest(FUNCTION_SCOPES) : keyword ? loop : undefined;
  return { scope, writes: [{ at: pattern, from, into: [], timing: "statement" }, ...defaults] };
}

export function occurrence(name: Node): Occurrence | undefined {
  const target = targetOf(name);
  const { pattern, path, defaults } = target;
  const parent = pattern.parent;
  if (!parent) return {};
  const { kind } = parent;
  const is = (field: string): boolean => parent.field(field) === pattern;

  if (kind === "variable_declarator" && is("name")) return declaratorOf(target, parent);
  if (kind === "formal_parameters" || (kind === "arrow_function" && is("parameter")))
    return parameterOf(name, target, pattern);
  if (kind.endsWith("_parameter") && is("pattern")) return parameterOf(name, target, parent);
  if (kind === "for_in_statement" && is("left")) return loopVariableOf(target, parent);
  if (kind === "catch_clause")
    return {
      scope: parent,
      writes: [{ at: pattern, from: { is: "unknown" }, into: [], timing: "entry" }],
    };
  if (kind.startsWith("import_") || kind === "namespace_import") return importOf(name, parent);
  if (kind === "assignment_expression" && is("left")) {
    return {
      writes: [
        {
          at: parent,
          from: valueFrom(parent.field("right") ?? parent, path),
          into: [],
          timing: "statement",
        },
        ...defaults,
      ],
    };
  }
  if (kind === "augmented_assignment_expression" && is("left")) {
    return { writes: [{ at: parent, from: valueFrom(parent), into: [], timing: "append" }] };
  }
  if (kind === "update_expression") {
    const write: Write = { at: parent, from: valueFrom(parent), into: [], timing: "append" };
    return { writes: [write], isReadToo: true };
  }
  if ((FUNCTIONS.has(kind) || CLASSES.has(kind) || kind === "enum_declaration") && is("name")) {
    const scope = kind.endsWith("_declaration") ? parent.closest(BLOCK_SCOPES) : parent;
    return {
      scope,
      exported: isExported(parent),
      writes: [{ at: parent, from: valueFrom(parent), into: [], timing: "entry" }],
    };
  }
  return kind === "jsx_closing_element" || kind === "function_signature" ? undefined : {};
}

const isPrivate = (node: Node): boolean => node.child("accessibility_modifier")?.text === "private";

function parameterProperties(fn: Node): ReturnType<Dialect["members"]> {
  return (fn.field("parameters")?.children ?? []).flatMap((parameter) => {
    const name = parameter.field("pattern");
    const write =
      name && /^(?:@.*\s)?(?:private|public|protected|readonly)\b/.test(parameter.text)
        ? occurrence(name)?.writes?.[0]
        : undefined;
    return name && write ? [{ name: name.text, write, isPrivate: isPrivate(parameter) }] : [];
  });
}

export function members(classNode: Node): ReturnType<Dialect["members"]> {
  return (classNode.field("body")?.children ?? []).flatMap((member) => {
    const name = keyOf(member.field("name") ?? member.field("property"));
    if (name === undefined) return [];
    if (name === "constructor") {
      const write: Write = { at: member, from: valueFrom(member), into: [], timing: "entry" };
      const own = member.kind === "method_definition" ? [{ name, write, isPrivate: false }] : [];
      return [...own, ...parameterProperties(member)];
    }
    if (/^(?:abstract_)?method_signature$/.test(member.kind)) return [];
    const value = member.kind === "method_definition" ? member : member.field("value");
    // A decorator such as @Input lets a framework set the field.
    const isOpen =
      member === value
        ? /^(?:\w+\s+)*get\s/.test(member.text)
        : member.child("decorator") !== undefined;
    const type = member.field("type");
    const from: Source = isOpen || !value ? { is: "unknown" } : valueFrom(value);
    const isOnlyDeclared =
      !value &&
      !isOpen &&
      new RegExp(`this\\.${name.replace(/\W/g, "\\$&")}\\s*=[^=]`).test(classNode.text);
    return isOnlyDeclared
      ? []
      : [
          {
            name,
            write: { at: member, from, into: [], timing: "entry", type },
            isPrivate: isPrivate(member),
            getter: isOpen && member === value ? member : undefined,
          },
        ];
  });
}

export function heritage(classNode: Node): ReturnType<Dialect["heritage"]> {
  const clauses = classNode.child("class_heritage")?.children ?? [];
  const isImplements = ({ kind }: Node): boolean => kind === "implements_clause";
  return {
    bases: clauses.filter((one) => !isImplements(one)).map((one) => one.field("value") ?? one),
    interfaces: clauses.filter(isImplements).flatMap(({ children }) => children),
  };
}

const BINDS_THIS = new Set([...FUNCTIONS, ...CLASSES].filter((kind) => kind !== "arrow_function"));

export const ownerOfSelf = (self: Node): Node | undefined => self.closest(BINDS_THIS);

/** TypeScript's grammar takes a class's name for a type's. */
export const declaresOtherwise = ({ kind, parent }: Node): boolean =>
  kind === "type_identifier" && CLASSES.has(parent?.kind ?? "");
