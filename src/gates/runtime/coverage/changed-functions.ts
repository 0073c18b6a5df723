import type { Program } from "../../../flow/program.ts";
import { programOf } from "../../../flow/programs.ts";
import type { ChangedFunction } from "../../../model/app-run.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { Lines } from "../../../model/lines.ts";
import { isTestFile } from "../../../syntax/languages.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { normalForm } from "../../../syntax/normal-form.ts";
import { withParsed } from "../../../syntax/parse.ts";
import { holdsCode, scriptOf } from "../../../syntax/scripts.ts";
import { pythonFunctionsOf } from "./python-functions.ts";

export interface Position {
  line: number;
  column: number;
}

export interface Candidate extends Omit<ChangedFunction, "ran"> {
  /** Where its first statement begins, and where its body ends. */
  entry: Position;
  end: Position;
  /** In Python, the line of its first decorator, or its own. */
  firstLine?: number;
}

const NOT_APP_CODE = /(?:^|\/)(?:\.[^/]*|[^/]*\.config\.\w+|scripts\/.*|\.claude\/.*)$/;
const NOT_APP_PYTHON =
  /(?:^|\/)(?:(?:migrations|alembic|management\/commands)\/.*|settings\/(?!views|forms|models)\w+|(?:\w*settings|manage|setup|noxfile|fabfile))\.py$/;
const TAKES_HANDLER =
  /^(?:on|once|addEventListener|get|post|put|patch|delete|use|action|command|createServer)$/;

const isAppCode = (path: string): boolean => !NOT_APP_CODE.test(path) && !NOT_APP_PYTHON.test(path);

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

async function functionsOf(file: string, text: string): Promise<(Candidate & { form: string })[]> {
  const script = await scriptOf(file, text);
  if (!script) return [];
  if (script.language.family === "py") return pythonFunctionsOf(file, script);
  const lines = new Lines(text);
  const at = (offset: number): Position => lines.positionAt(script.toFile(offset));
  return withParsed(
    script.language,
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

/** The functions whose own code the change wrote. One that only moved is not among them. */
export async function changedFunctions(
  change: Change,
  isInput: (path: string) => boolean,
): Promise<Candidate[]> {
  const files = change.paths.filter(
    (path) => isInput(path) && holdsCode(path) && !isTestFile(path) && isAppCode(path),
  );
  const earlierOnes = new Set<string>();
  for (const tree of change.references.map((reference) => reference(files))) {
    for (const [file, content] of tree)
      for (const { form } of await functionsOf(file, textOf(content) ?? "")) earlierOnes.add(form);
  }
  const changed: Candidate[] = [];
  for (const file of change.references.length > 0 ? files : []) {
    for (const { form, ...candidate } of await functionsOf(file, textOf(change.read(file)) ?? ""))
      if (!earlierOnes.has(form)) changed.push(candidate);
  }
  return changed;
}
