import {
  type Answer,
  argumentsOf,
  type Call,
  type Path,
  type Program,
  type Project,
} from "../../../flow/index.ts";
import { Lines } from "../../../model/lines.ts";
import type { Node } from "../../../syntax/node.ts";
import { hitsOfFlow } from "../flow-hits.ts";
import type { Check, Hit, Site, Surroundings } from "../rule.ts";
import { readHandlebars } from "./handlebars.ts";
import { readJinja } from "./jinja.ts";
import { readEjs, readPug } from "./scripted.ts";
import type { RawOutput, Scope, Template } from "./template.ts";

const DEEPEST_INCLUDE = 4;
/** What Flask and Django give every template, and the sender fills. */
const REQUEST_PART = /^request\.(?:args|form|values|cookies|headers|GET|POST|COOKIES)\./;

interface Placed extends RawOutput {
  file: string;
  text: string;
}

function readerOf(path: string, text: string): (text: string, scope: Scope) => Template {
  if (/\.(?:pug|jade)$/.test(path)) return readPug;
  if (path.endsWith(".ejs") || (/\.html?$/.test(path) && text.includes("<%-"))) return readEjs;
  const isHandlebars =
    /\.(?:hbs|handlebars|mustache)$/.test(path) || (text.includes("{{{") && !text.includes("{%"));
  return isHandlebars ? readHandlebars : readJinja;
}

function outputsOf(
  project: Project,
  from: string,
  name: string,
  scope: Scope,
  depth = 0,
): Placed[] {
  if (depth > DEEPEST_INCLUDE) return [];
  return project.templates(from, name).flatMap(({ path: file, text }) => {
    const { outputs, includes } = readerOf(file, text)(text, scope);
    return [
      ...outputs.map((output) => ({ ...output, file, text })),
      ...includes.flatMap((one) => outputsOf(project, file, one.name, one.scope, depth + 1)),
    ];
  });
}

/** A template's name, and the objects that make its context. */
interface Rendered {
  name: unknown;
  contexts: Node[];
}

function renderedBy(program: Program, call: Call): Rendered {
  const given = argumentsOf(call);
  const receiver = program.method(call)?.receiver;
  const loader = receiver && program.call(program.resolve(receiver));
  const isLoaded = !!loader?.callee.text.endsWith("get_template");
  const names = isLoaded
    ? argumentsOf(loader)
    : [...given.slice(0, 2), program.argument(call, "name", "template_name")];
  const nameOf = (node: Node | undefined): unknown =>
    program.literal(node) ?? program.literal(argumentsOf(program.call(node)).at(-1));
  const named = names.find((node) => typeof nameOf(node) === "string");
  const contexts = [
    given[named ? given.indexOf(named) + 1 : 0],
    program.argument(call, "context"),
    ...call.args.filter(({ spread }) => spread === "keys").map(({ value }) => value),
  ];
  return { name: nameOf(named), contexts: contexts.flatMap((context) => context ?? []) };
}

/** A class-based view names its template in a field. */
function renderedByClass(program: Program, { node, value }: Site): Rendered {
  const view = node.closest(program.dialect.kinds.class);
  const from = view && program.bindings.field(view, "get_context_data")?.writes[0]?.from;
  const fn = from?.is === "value" ? program.functionAt(from.node) : undefined;
  return { name: program.literal(value), contexts: fn ? program.resultsOf(fn) : [] };
}

function answersFor(
  program: Program,
  { node, call }: Site,
  contexts: Node[],
  path: Path,
  { ask }: Surroundings,
): (Answer & { value: Node })[] {
  if (REQUEST_PART.test(path.join("."))) {
    const entry = { program, node: program.ownerOf(node) };
    const origin = { program, node, entry, label: "request data", way: () => [] };
    return [{ value: node, origins: [{ ...origin, kind: "untrusted" }], unsafeParts: () => [] }];
  }
  const keyword = call && program.argument(call, path[0] ?? "");
  const asked: [Node, Path][] = keyword
    ? [[keyword, path.slice(1)]]
    : contexts.map((context) => [context, path]);
  return asked.map(([value, part]) => ({
    value,
    ...ask.of(value, "html", { path: part, mildest: "untrusted", sink: node }),
  }));
}

/** The raw outputs of a rendered template that input or a model's reply reaches. */
export const rawOutputs: Check = (site, program, surroundings) => {
  const { name, contexts } = site.call
    ? renderedBy(program, site.call)
    : renderedByClass(program, site);
  if (typeof name !== "string") return [];
  const outputs = outputsOf(surroundings.project, program.path, name, new Map());
  return outputs.flatMap(({ file, text, start, end, form, paths }): Hit[] => {
    const answers = paths.flatMap((path) =>
      answersFor(program, site, contexts, path, surroundings),
    );
    if (answers.every(({ origins }) => origins.length === 0)) return [];
    const position = new Lines(text).positionAt(start);
    const step = { file, ...position, span: { start, end }, note: `reaches ${form}` };
    const printed = paths.map((path) => path.join("."));
    // The other values that the call passes make this output no other fault.
    return hitsOfFlow(program, site, form, answers, step).map((hit) => ({
      ...hit,
      code: `${hit.code} ${printed}`,
      parts: hit.parts?.slice(-1),
    }));
  });
};
