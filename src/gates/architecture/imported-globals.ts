import type { Program } from "../../flow/index.ts";
import { anyKind, type Node } from "../../syntax/node.ts";

const SELECTS = /^(?:selector_expression|field_access|method_invocation|method_reference)$/;

/** The names of `a.b.c` or `a.b.c()`. Undefined where it starts with something else than a name. */
function partsOf(node: Node): Node[] | undefined {
  if (/identifier$/.test(node.kind)) return [node];
  if (!SELECTS.test(node.kind)) return undefined;
  const [first, ...rest] = node.children.filter(({ kind }) => !/argument/.test(kind));
  const start = first && first.kind !== "method_invocation" ? partsOf(first) : undefined;
  return start && [...start, ...rest];
}

/** All that a use may be called: as it is written, and by what its first name was imported as. */
function spellingsOf(program: Program, [root, ...rest]: Node[]): string[] {
  if (!root || program.bindings.of(root)) return [];
  const keys = rest.map(({ text }) => text);
  const written = [root.text, ...keys].join(".");
  const from = program.dialect.freeName?.(program, root);
  if (from?.is === "member") return [written, written.replace(/^(?:[a-z]\w*\.)+(?=[A-Z])/, "")];
  if (from?.is !== "import") return [written];
  const inner = [...from.path, ...keys].join(".");
  if (from.module === ".") return [written, `java.lang.${written}`];
  const lastPart = from.module.replace(/\/v\d+$/, "").replace(/.*\//, "");
  return [
    written,
    `${from.module}.${inner}`,
    from.path.length > 0 ? inner : `${lastPart}.${inner}`,
  ];
}

/** Where Go or Java code uses one of these names, such as `time.Now` or `System.out`. */
export function importedGlobals(program: Program, names: string[]): { node: Node; name: string }[] {
  if (names.length === 0) return [];
  const lastWords = names.map((name) => name.replace(/.*\./, "").replace(/\W/g, "\\$&"));
  const kinds = [
    "identifier",
    "type_identifier",
    ...(program.dialect.family === "go" ? ["field_identifier"] : []),
  ];
  return program.root
    .findAll({ ...anyKind(kinds), regex: `^(${lastWords.join("|")})$` })
    .flatMap((word) => {
      const { parent } = word;
      if (!parent || word.closest(new Set(["import_declaration", "package_declaration"])))
        return [];
      const isKey = SELECTS.test(parent.kind) && parent.start !== word.start;
      const isDeclared = parent.field("name")?.start === word.start && !SELECTS.test(parent.kind);
      if (!isKey && (isDeclared || word.kind === "field_identifier")) return [];
      const node = isKey ? parent : word;
      const name = spellingsOf(program, partsOf(node) ?? []).find((one) => names.includes(one));
      return name ? [{ node, name }] : [];
    });
}
