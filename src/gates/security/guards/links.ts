import { posix } from "node:path";
import type { Binding, Program, Project } from "../../../flow/index.ts";
import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";

export interface Place {
  program: Program;
  node: Node;
}

const MOST_STEPS = 16;
const MOUNTS =
  "(?:\\.(?:use|route|register|include_router|register_blueprint|add_router|mount|add_url_rule)\\(" +
  "|urlpatterns|\\(\\s*(?:app|router|server|fastify)\\b)";

export const placesIn = (program: Program, nodes: Node[]): Place[] =>
  nodes.map((node) => ({ program, node }));

/** The word by which other files import this one. */
export function importWordOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return /^(?:index|__init__)$/.test(name) ? posix.basename(dir) || name : name;
}

/** Leads from names to their definitions, in whichever file, and notes the files that it read. */
export class Links {
  readonly read = new Set<Program>();
  private readonly project: Project;
  private readonly imports = new Map<string, Place | undefined>();
  private readonly definitions = new Map<Node, Place | undefined>();

  constructor(project: Project) {
    this.project = project;
  }

  imported(from: Program, module: string): Program | undefined {
    const program = this.project.imported(from, module);
    if (program) this.read.add(program);
    return program;
  }

  /** The files that hold a word, whether or not they import this one. */
  holding(home: Program, word: string): Program[] {
    return this.search(home, word, [word]);
  }

  /** This file, and those that may put its routers or views on an app. */
  mountersOf(home: Program): Program[] {
    const words = new Set([importWordOf(home.path), posix.basename(posix.dirname(home.path))]);
    // Anchored, so that a file with no mount is read once, and not once for each mention.
    const preceding = `^(?=[^]*?${MOUNTS})[^]*?`;
    const others = [...words]
      .filter((word) => /\w/.test(word))
      .flatMap((word) => this.search(home, word, [], preceding));
    return [...new Set([home, ...others])];
  }

  private search(home: Program, word: string, types: string[], preceding?: string): Program[] {
    const { programs } = this.project.mentioning(home, { word, types, preceding });
    for (const program of programs) this.read.add(program);
    return programs;
  }

  /** Undefined for what a library or the runtime defines. A parameter stands for itself. */
  definitionOf({ program, node }: Place): Place | undefined {
    return cached(this.definitions, node, () => this.follow(program, node, [], 0));
  }

  exportOf(program: Program, name: string): Place | undefined {
    return this.inModule(program, [name], 0, true);
  }

  private follow(program: Program, node: Node, path: string[], steps: number): Place | undefined {
    if (steps > MOST_STEPS) return undefined;
    const own = program.dialect.unwrap(node);
    const expr = program.expr(own);
    const binding = program.bindingOf(own);
    if (binding) return this.valueOf(program, binding, path, steps + 1);
    // `Annotated[User, Depends(guard)]` is a value of its own, and no part of `Annotated`.
    if (expr.is === "member" && own.kind !== "subscript")
      return this.follow(program, expr.object, [expr.key, ...path], steps);
    if (expr.is === "name" || expr.is === "self") return undefined;
    const module =
      expr.is === "call" && expr.callee.text === "require" && program.literal(expr.args[0]?.value);
    if (typeof module === "string") return this.inImport(program, module, path, steps + 1);
    const [key, ...rest] = path;
    if (key === undefined) return { program, node: own };
    if (expr.is === "record") {
      const entry = expr.entries.findLast((one) => one.key === key);
      return entry && this.follow(program, entry.value, rest, steps + 1);
    }
    const maker =
      expr.is === "call"
        ? this.follow(program, expr.callee, [], steps + 1)
        : { program, node: own };
    if (!maker?.program.dialect.kinds.class.has(maker.node.kind)) return { program, node: own };
    const field = maker.program.bindings.field(maker.node, key);
    return field ? this.valueOf(maker.program, field, rest, steps + 1) : { program, node: own };
  }

  private valueOf(
    program: Program,
    { writes }: Binding,
    path: string[],
    steps: number,
  ): Place | undefined {
    const { from, at } = writes.find(({ into }) => into.length === 0) ?? {};
    if (from?.is === "value")
      return this.follow(program, from.node, [...from.path, ...path], steps);
    if (from?.is === "import")
      return this.inImport(program, from.module, [...from.path, ...path], steps);
    return at && from?.is === "parameter" && path.length === 0 ? { program, node: at } : undefined;
  }

  private inImport(
    from: Program,
    module: string,
    path: string[],
    steps: number,
  ): Place | undefined {
    if (steps > MOST_STEPS) return undefined;
    const key = [from.path, module, ...path].join("\0");
    if (this.imports.has(key)) return this.imports.get(key);
    // Modules that pass on each other's names would lead round in a circle.
    this.imports.set(key, undefined);
    const program = this.imported(from, module);
    const [name, ...rest] = path;
    const inner = name && rest.length > 0 && from.dialect.submodule?.(module, name);
    const found =
      (program && this.inModule(program, path, steps + 1)) ??
      (inner ? this.inImport(from, inner, rest, steps + 1) : undefined);
    this.imports.set(key, found);
    return found;
  }

  private inModule(
    program: Program,
    path: string[],
    steps: number,
    isExact = false,
  ): Place | undefined {
    const [name = "default", ...rest] = path;
    const binding =
      program.dialect.submodule &&
      program.root.text.includes(name) &&
      program.bindings.topLevel(name);
    if (binding) return this.valueOf(program, binding, rest, steps);
    const all = program.exports();
    const named = all.find((one) => one.name === name);
    const whole = isExact ? undefined : all.find((one) => /^(?:default|#whole)$/.test(one.name));
    const stars = all.filter((one) => one.name === "*");
    for (const one of named ? [named] : [...stars, ...(whole ? [whole] : [])]) {
      const inside = one === named ? rest : path;
      const found =
        "node" in one
          ? this.follow(program, one.node, inside, steps + 1)
          : this.inImport(program, one.module, [...one.path, ...inside], steps + 1);
      if (found) return found;
    }
    return undefined;
  }
}
