import type { Node } from "../../syntax/node.ts";
import { bind, type Outline, type Scope, scopeIn, type Term } from "../contract/outline.ts";

const FUNCTION = /^(?:(?:generator_)?function(?:_\w+)?|arrow_function|method_definition)$/;
const SEE_THROUGH = /^(?:(?:parenthesized|await|as|satisfies|non_null|jsx)_expression)$/;
const NO_VALUE = /^(?:type_|interface_|jsx_text$|jsx_closing|number$|regex$|property_identifier$)/;
const EXPORTED = /^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$/;

const unquoted = (node: Node | undefined): string => node?.text.replace(/^["']|["']$/g, "") ?? "";

class Reader {
  private readonly outline: Outline;
  private scope: Scope;
  private returns: Term[] = [];

  constructor(outline: Outline) {
    this.outline = outline;
    this.scope = outline.scope;
  }

  all(nodes: (Node | undefined)[] = []): Term[] {
    return nodes.flatMap((node) => (node && !NO_VALUE.test(node.kind) ? this.term(node) : []));
  }

  private other(node: Node, parts: Term[] = []): Term {
    return this.outline.add(node, { is: "other", parts });
  }

  private field(node: Node, name: string): Term {
    const value = node.field(name);
    return value ? this.term(value) : this.other(node);
  }

  private member(node: Node, of: Term, name: string): Term {
    return this.outline.add(node, { is: "member", of, name });
  }

  private module(source: Node): Term {
    return this.outline.add(source, { is: "module", specifier: source.text.slice(1, -1) });
  }

  private term(node: Node): Term {
    const { kind } = node;
    if (FUNCTION.test(kind)) return this.function(node);
    if (SEE_THROUGH.test(kind) && node.children[0]) return this.term(node.children[0]);
    switch (kind) {
      case "string":
        return this.outline.add(node, { is: "text", text: node.text.slice(1, -1) });
      case "string_fragment":
        return this.outline.add(node, { is: "text", text: node.text });
      case "template_substitution":
        return this.all(node.children)[0] ?? this.other(node);
      case "template_string":
        return this.outline.add(node, { is: "sum", parts: this.all(node.children) });
      case "binary_expression": {
        const is = node.field("operator")?.text === "+" ? "sum" : "other";
        return this.outline.add(node, { is, parts: this.all(node.children) });
      }
      case "this":
      case "identifier":
      case "shorthand_property_identifier":
        return this.outline.add(node, { is: "name", name: node.text, scope: this.scope });
      case "member_expression":
        return this.member(node, this.field(node, "object"), node.field("property")?.text ?? "");
      case "array":
        return this.outline.add(node, { is: "list", parts: this.all(node.children) });
      case "object":
        return this.object(node);
      case "call_expression":
      case "new_expression":
        return this.call(node);
      case "jsx_element":
      case "jsx_self_closing_element":
        return this.element(node);
      case "class":
      case "class_declaration":
        return this.class(node);
      case "variable_declarator":
        return this.declarator(node);
      case "assignment_expression":
        return this.assignment(node);
      case "import_statement":
        return this.import(node);
      case "export_statement":
        return this.export(node);
      case "return_statement": {
        const values = this.all(node.children);
        this.returns.push(...values);
        return this.other(node, values);
      }
      default:
        return this.other(node, this.all(node.children));
    }
  }

  private call(node: Node): Term {
    const callee = node.field("function") ?? node.field("constructor");
    const written = node.field("arguments")?.children ?? [];
    const loads = callee?.kind === "import" || callee?.text === "require";
    if (loads && written[0]?.kind === "string") return this.module(written[0]);
    const target = callee ? this.term(callee) : this.other(node);
    const args = written.map((arg) => this.term(arg));
    return this.outline.add(node, { is: "call", callee: target, args, named: new Map() });
  }

  private element(node: Node): Term {
    const tag = node.child("jsx_opening_element") ?? node;
    const named = new Map<string, Term>();
    for (const attribute of tag.children.filter(({ kind }) => kind === "jsx_attribute")) {
      const [name, value] = attribute.children;
      named.set(name?.text ?? "", value ? this.term(value) : this.other(attribute));
    }
    const args = tag === node ? [] : this.all(node.children.slice(1));
    return this.outline.add(node, { is: "call", callee: this.field(tag, "name"), args, named });
  }

  private object(node: Node): Term {
    const fields = new Map<string, Term>();
    const spread: Term[] = [];
    for (const entry of node.children) {
      const key = unquoted(entry.field("key") ?? entry.field("name") ?? entry);
      if (entry.kind === "spread_element") spread.push(...this.all(entry.children));
      else fields.set(key, this.term(entry.field("value") ?? entry));
    }
    return this.outline.add(node, { is: "object", fields, spread });
  }

  private function(node: Node): Term {
    const around = { scope: this.scope, returns: this.returns };
    this.scope = scopeIn(this.scope);
    this.returns = [];
    const written = node.field("parameters")?.children ?? [node.field("parameter") ?? []].flat();
    const parameters = written.map((one) => {
      const name = (one.field("pattern") ?? one.field("left") ?? one).text;
      const parameter = this.outline.add(one, { is: "parameter", name, needsValue: false });
      bind(this.scope, name, parameter);
      return parameter;
    });
    const body = this.all([node.field("body")]);
    const returns = node.field("body")?.kind === "statement_block" ? this.returns : body;
    this.scope = around.scope;
    this.returns = around.returns;
    const fn = this.outline.add(node, {
      is: "function",
      parameters,
      body,
      returns,
      decorators: [],
    });
    return this.declared(node, fn);
  }

  private class(node: Node): Term {
    const fields = new Map<string, Term>();
    const bases = this.all([node.child("class_heritage")]);
    const made = this.outline.add(node, { is: "class", fields, bases, decorators: [] });
    const around = this.scope;
    this.scope = scopeIn(around);
    bind(this.scope, "this", made);
    for (const entry of node.field("body")?.children ?? []) {
      const name = entry.field("name") ?? entry.field("property");
      fields.set(name?.text ?? "", this.term(entry.field("value") ?? entry));
    }
    this.scope = around;
    return this.declared(node, made);
  }

  private declared(node: Node, value: Term): Term {
    const name = node.kind === "method_definition" ? undefined : node.field("name");
    if (name) bind(this.scope, name.text, value);
    return value;
  }

  private declarator(node: Node): Term {
    const target = node.field("name");
    if (!target || !node.field("value")) return this.other(node);
    const value = this.field(node, "value");
    // With its name, so that a constant counts as changed when it takes another one's value.
    value.start = node.start;
    if (target.kind !== "object_pattern") bind(this.scope, target.text, value);
    for (const entry of target.kind === "object_pattern" ? target.children : []) {
      const taken = this.member(entry, value, unquoted(entry.field("key") ?? entry));
      bind(this.scope, (entry.field("value") ?? entry).text, taken);
    }
    return value;
  }

  private assignment(node: Node): Term {
    const target = node.field("left");
    const value = this.field(node, "right");
    const exported = EXPORTED.exec(target?.text ?? "");
    if (exported) this.outline.exports.set(exported[1] ?? "default", value);
    else if (target?.kind === "identifier") bind(this.scope, target.text, value);
    return value;
  }

  private import(node: Node): Term {
    const source = node.field("source");
    const clauses = node.child("import_clause")?.children ?? [];
    if (!source) return this.other(node);
    const module = this.module(source);
    const take = (local: Node | undefined, name: string): void => {
      if (local) bind(this.scope, local.text, this.member(local, module, name));
    };
    for (const clause of clauses) {
      if (clause.kind === "identifier") take(clause, "default");
      if (clause.kind === "namespace_import")
        bind(this.scope, clause.children[0]?.text ?? "", module);
      for (const one of clause.kind === "named_imports" ? clause.children : [])
        take(one.field("alias") ?? one.field("name"), unquoted(one.field("name")));
    }
    return this.other(node);
  }

  private export(node: Node): Term {
    const { exports, stars } = this.outline;
    const source = node.field("source");
    const module = source && this.module(source);
    const clause = node.child("export_clause");
    const namespace = node.child("namespace_export")?.children[0];
    if (module && namespace) exports.set(namespace.text, module);
    else if (module && !clause) stars.push(module);
    for (const one of clause?.children ?? []) {
      const name = unquoted(one.field("name"));
      const value = module ? this.member(one, module, name) : this.field(one, "name");
      exports.set(one.field("alias")?.text ?? name, value);
    }
    const known = this.scope.names.size;
    const values = this.all([node.field("declaration") ?? node.field("value")]);
    const isDefault = node.tokens.some(({ kind }) => kind === "default");
    if (isDefault && values[0]) exports.set("default", values[0]);
    else for (const [name, value] of [...this.scope.names].slice(known)) exports.set(name, value);
    return this.other(node, values);
  }
}

export function readJavascript(root: Node, outline: Outline): void {
  new Reader(outline).all(root.children);
  const exported = outline.add(root, { is: "object", fields: outline.exports, spread: [] });
  bind(outline.scope, "exports", exported);
}
