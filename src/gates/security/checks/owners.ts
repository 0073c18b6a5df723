import type { Call, Program, Project } from "../../../flow/index.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { tightened } from "../prefilter.ts";
import type { Detector, Hit } from "../rule.ts";
import { filesNaming } from "./databases.ts";

/** The forms of a query for one record. The group that matches is the model. */
const BY_ID = regex`
  ^(?:[\w.]+\.)?(\w+)\.(?:findById\w*|findByPk)\(
  |^(?:[\w.]+\.)?(\w+)\.(?:find(?:Unique|First|One)\w*|update|delete|destroy|(?:update|delete)One)\(
  \s*\{\s*(?:where:\s*\{\s*)?_?id\b[^,{}]*,?\s*\}
  |^(\w+)\.(?:objects\.(?:get|filter)\((?:pk|id)=[^,]*\)$|query\.get\w*\()
  |^(?:get_object_or_404|[\w.]+\.get(?:_or_404)?)\(([A-Z]\w*),[^,]*\)$
  |^[\w.]+\.query\((\w+)\)\.filter(?:_by)?\((?:\w+\.)?id\s*==?[^,]*\)\.
  (?:first|one\w*|delete)\(\)$
`;
const OWNER = "(?:user|owner|author|creator|created_?[bB]y)(?:_id|Id)?";
const WITHIN_FILTER = "(?:(?!data:|create)[^;\\n]|\\n(?=\\s+(?:where|\\w*[iI]d\\b))){0,80}?";
const IS_THE_CALLER = "\\s*(?::|==?)\\s*[\\w.?!]*(?:[uU]ser|session)";
/** A handler that asks who is calling, beyond that someone is, may decide by that. */
const ASKS_WHO = regexWith("i")`
  owner|owns|belongs|author(?!iz|en)|user_?id|\buser[.,)?]|\.user\b|admin|staff|permi|polic|abilit|\brole
  |\bcan[A-Z_(]|authoriz|access|tenant|member
`;

function takesRequest(program: Program, fn: Node): boolean {
  return program
    .parametersOf(fn)
    .some(({ parameter }) =>
      /^\$(?:request|context|input|parsed|number)$/.test(program.roleOf(parameter) ?? ""),
    );
}

/** The column by which another query of the project narrows this model to its owner. */
function ownerColumn(program: Program, model: string, project: Project): string | undefined {
  const start = `\\b${model}\\b(?:\\.(?:find|count|objects|query|update|delete)|\\)\\.filter|,)`;
  const query = new RegExp(`${start}${WITHIN_FILTER}\\b(${OWNER})${IS_THE_CALLER}`);
  return filesNaming(project, program, model, `[^]{0,400}?\\b${OWNER}${IS_THE_CALLER}`)
    .map(({ text }) => query.exec(tightened(text))?.[1])
    .find(Boolean);
}

function hitAt(program: Program, node: Node, call: Call, project: Project): Hit[] {
  const model = BY_ID.exec(tightened(program.codeOf(node)))
    ?.slice(1)
    .find(Boolean);
  const fn = program.ownerOf(node);
  if (!model || /^(?:user|account)s?$/i.test(model) || fn === program.root) return [];
  const isFixed =
    call.args.length > 0 && call.args.every(({ value }) => program.literal(value) !== undefined);
  const holder =
    fn.parent?.kind === "arguments" || fn.parent?.kind === "decorated_definition" ? fn.parent : fn;
  const signature = fn.field("parameters");
  // That the caller is known, as a parameter, does not make the query ask for it.
  const around = program.codeOf(holder).replace(signature ? program.codeOf(signature) : "", "");
  if (isFixed || !takesRequest(program, fn) || ASKS_WHO.test(around)) return [];
  const column = ownerColumn(program, model, project);
  const message =
    `\`${model}\` is reached by its id alone, ` + `while other queries filter it by \`${column}\``;
  return column ? [{ node, message }] : [];
}

export const unownedLookups: Detector = {
  rule: "missing-owner-check",
  find(program, _, { project }) {
    const calls = program.root.findAll({
      ...anyKind(program.dialect.kinds.call),
      regex: "^[\\w.]*(?:find|update|delete|destroy|get|filter|query)\\w*\\(",
    });
    const hits = calls.flatMap((node) => {
      const call = program.call(node);
      return call ? hitAt(program, node, call, project) : [];
    });
    // A chain such as `findById(id).lean()` holds the query twice.
    return hits.filter(({ node }, at) => hits[at - 1]?.node.start !== node.start);
  },
};
