import type { Node } from "../../syntax/node.ts";
import { bind, type Outline, type Scope, scopeIn, type Term } from "../contract/outline.ts";

const SEE_THROUGH = /^(?:parenthesized_expression|await|interpolation|decorator|type)$/;
const NO_VALUE = /^(?:string_start|string_end)$/;
const SCALAR = /^(?:str|int|float|bool|(?:uuid\.)?UUID)$/;

class Reader {
  private readonly outline: Outline;
  private scope: Scope;
  /** Where functions look for names: a class's own are not seen from its methods. */
  private closure: Scope;
  private returns: Term[] = [];

  constructor(outline: Outline) {
    this.outline = outline;
    this.scope = outline.scope;
    this.closure = outline.scope;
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

  private term(node: Node): Term {
    if (SEE_THROUGH.test(node.kind) && node.children[0]) return this.term(node.children[0]);
    switch (node.kind) {
      case "string":
      case "concatenated_string":
        return this.string(node);
      case "string_content":
        return this.outline.add(node, { is: "text", text: node.text });
      case "binary_operator": {
        const is = node.field("operator")?.text === "+" ? "sum" : "other";
        return this.outline.add(node, { is, parts: this.all(node.children) });
      }
      case "identifier":
        return this.outline.add(node, { is: "name", name: node.text, scope: this.scope });
      case "attribute": {
        const name = node.field("attribute")?.text ?? "";
        return this.outline.add(node, { is: "member", of: this.field(node, "object"), name });
      }
      case "list":
      case "set":
      case "tuple":
        return this.outline.add(node, { is: "list", parts: this.all(node.children) });
      case "call":
        return this.call(node);
      case "decorated_definition": {
        const decorators = this.all(node.children.filter(({ kind }) => kind === "decorator"));
        return Object.assign(this.field(node, "definition"), { decorators, start: node.start });
      }
      case "lambda":
      case "function_definition":
        return this.function(node);
      case "class_definition":
        return this.class(node);
      case "assignment":
      case "augmented_assignment":
        return this.assignment(node);
      case "import_statement":
      case "import_from_statement":
        return this.import(node);
      case "return_statement": {
        const values = this.all(node.children);
        this.returns.push(...values);
        return this.other(node, values);
      }
      default:
        return this.other(node, this.all(node.children));
    }
  }

  private string(node: Node): Term {
    const plain = /^[ru]?(["'])([^"']*)\1$/i.exec(node.text)?.[2];
    if (plain !== undefined) return this.outline.add(node, { is: "text", text: plain });
    return this.outline.add(node, { is: "sum", parts: this.all(node.children) });
  }

  private call(node: Node): Term {
    const callee = this.field(node, "function");
    const args: Term[] = [];
    const named = new Map<string, Term>();
    for (const arg of node.field("arguments")?.children ?? []) {
      if (arg.kind !== "keyword_argument") args.push(this.term(arg));
      else named.set(arg.field("name")?.text ?? "", this.field(arg, "value"));
    }
    return this.outline.add(node, { is: "call", callee, args, named });
  }

  private within<T>(scope: Scope, closure: Scope, read: () => T): T {
    const around = { scope: this.scope, closure: this.closure, returns: this.returns };
    Object.assign(this, { scope, closure, returns: [] });
    const result = read();
    Object.assign(this, around);
    return result;
  }

  private function(node: Node): Term {
    const written = node.field("parameters")?.children ?? [];
    // FastAPI runs what the types and defaults of a handler's parameters name.
    const needs = this.all(written.flatMap((one) => [one.field("type"), one.field("value")]));
    const scope = scopeIn(this.closure);
    const parameters = written.map((one) => {
      const name = (one.children[0] ?? one).text;
      const needsValue =
        one.kind === "typed_parameter" && SCALAR.test(one.field("type")?.text ?? "");
      const parameter = this.outline.add(one, { is: "parameter", name, needsValue });
      bind(scope, name, parameter);
      return parameter;
    });
    const fn = this.within(scope, scope, () => {
      const body = [...needs, this.field(node, "body")];
      const { returns } = this;
      return this.outline.add(node, { is: "function", parameters, body, returns, decorators: [] });
    });
    bind(this.scope, node.field("name")?.text ?? "", fn);
    return fn;
  }

  private class(node: Node): Term {
    const bases = this.all(node.field("superclasses")?.children);
    const scope = scopeIn(this.scope);
    this.within(scope, this.closure, () => this.field(node, "body"));
    const made = this.outline.add(node, {
      is: "class",
      fields: scope.names,
      bases,
      decorators: [],
    });
    bind(this.scope, node.field("name")?.text ?? "", made);
    return made;
  }

  private assignment(node: Node): Term {
    const name = node.field("left")?.text ?? "";
    const value = this.field(node, "right");
    const before = this.scope.names.get(name);
    // With its name, so that a constant counts as changed when it takes another one's value.
    value.start = node.start;
    const isAdded = node.kind === "augmented_assignment" || value.is === "sum";
    if (before && isAdded && /patterns|urls/.test(name))
      this.scope.names.set(name, this.outline.add(node, { is: "list", parts: [before, value] }));
    else bind(this.scope, name, value);
    return value;
  }

  private import(node: Node): Term {
    const source = node.field("module_name");
    const moduleOf = (specifier: string): Term =>
      this.outline.add(node, { is: "module", specifier });
    for (const one of node.children.filter((child) => child !== source)) {
      const name = (one.field("name") ?? one).text;
      const alias = one.field("alias")?.text;
      const [top = ""] = name.split(".");
      if (!source) bind(this.scope, alias ?? top, moduleOf(alias ? name : top));
      else if (one.kind === "wildcard_import") this.outline.stars.push(moduleOf(source.text));
      else {
        const taken = this.outline.add(one, { is: "member", of: moduleOf(source.text), name });
        bind(this.scope, alias ?? name, taken);
      }
    }
    return this.other(node);
  }
}

export function readPython(root: Node, outline: Outline): void {
  new Reader(outline).all(root.children);
  for (const [name, value] of outline.scope.names) outline.exports.set(name, value);
}
