import { type Program, programOf } from "../../flow/index.ts";
import { Lines } from "../../model/lines.ts";
import { anyKind, contains, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { Script } from "../../syntax/script.ts";
import type { DeclaredFunction, Position } from "../contract/functions.ts";

const TAKES_HANDLER =
  /^(?:on|once|addEventListener|get|post|put|patch|delete|use|action|command|createServer)$/;

/**
 * A callback with no name of its own counts as part of the function round it, unless it handles an
 * event or a request.
 */
function nameOf(program: Program, fn: Node): string | undefined {
  const attribute =
    fn.parent?.parent?.kind === "jsx_attribute" ? fn.parent.parent.children[0]?.text : undefined;
  const host = fn.parent?.kind === "arguments" ? program.call(fn.parent.parent) : undefined;
  const method = host && (program.method(host)?.name ?? host.callee.text);
  if (host && method && TAKES_HANDLER.test(method) && !host.callee.text.startsWith("$template"))
    return `${method} ${program.literal(host.args[0]?.value) ?? ""}`.trim();
  const isWrapped = !host || /^(?:use[A-Z]\w*|memo|forwardRef)$/.test(method ?? "");
  return (
    attribute ??
    (isWrapped ? program.dialect.functionName(fn)?.text : undefined) ??
    (fn.parent?.kind === "export_statement" ? "default" : undefined)
  );
}

export function javascriptFunctions(
  file: string,
  script: Script,
  text: string,
): Promise<DeclaredFunction[]> {
  const lines = new Lines(text);
  const at = (offset: number): Position => lines.positionAt(script.toFile(offset));
  return withParsed(
    script.syntax,
    script.text,
    () => false,
    (parsed) => {
      const program = programOf(file, script, parsed, []);
      const named = parsed.root.findAll(anyKind(program.dialect.kinds.function)).flatMap((fn) => {
        const name = nameOf(program, fn);
        return name ? [{ fn, name }] : [];
      });
      return named.flatMap(({ fn, name }, index) => {
        const body = fn.field("body");
        const first =
          body?.kind === "statement_block"
            ? body.children.find(
                ({ kind }) => !/^(?:function|type_alias|interface)_declaration$/.test(kind),
              )
            : body;
        if (!body || !first) return [];
        let form = normalForm(body);
        for (let inner = index + 1; named[inner] && contains(fn, named[inner]?.fn as Node); inner++)
          form = form.replace(normalForm(named[inner]?.fn as Node), "");
        return [
          {
            name,
            file,
            line: at(fn.start).line,
            entry: at(program.dialect.unwrap(first).start),
            end: at(body.end),
            form: name + form,
          },
        ];
      });
    },
  );
}
