import { argumentsOf, type Program } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick } from "../rule.ts";

const isOn = (program: Program, value: Node | undefined): boolean =>
  [true, 1].some((on) => on === program.literal(value));

export const replacesEntities: Condition = ({ call }, program) =>
  !!call && ["noent", "replaceEntities"].some((name) => isOn(program, program.option(call, name)));

function resolvesEntities(program: Program, parser: Node): boolean {
  const made = program.call(program.resolve(parser));
  if (made && isOn(program, program.argument(made, "resolve_entities"))) return true;
  return (program.bindingOf(parser)?.reads ?? []).some((read) => {
    const call = program.call(read.parent?.parent);
    const [feature, value] = argumentsOf(call);
    return (
      !!call &&
      program.method(call)?.name === "setFeature" &&
      /external[-_](?:ges|general)/.test(feature?.text ?? "") &&
      isOn(program, value)
    );
  });
}

/** The document, where its parser is the receiver or an argument and loads external entities. */
export const openlyParsedXml: Pick = ({ call }, program) => {
  if (!call) return [];
  const receiver = program.method(call)?.receiver;
  const parsers = [receiver, program.argument(call, 1, "parser")].flatMap((one) => one ?? []);
  const isOpen =
    isOn(program, program.argument(call, "resolve_entities")) ||
    parsers.some((parser) => resolvesEntities(program, parser));
  return isOpen ? argumentsOf(call).slice(0, 1) : [];
};

const SHUTS_ENTITIES = regex`
  disallow-doctype-decl"\s*,\s*true|ACCESS_EXTERNAL_DTD\s*,\s*""|FEATURE_SECURE_PROCESSING\s*,\s*true
  |(?:external-general-entities"|SUPPORT_DTD|EXTERNAL_ENTITIES|supportDTD"|ExternalEntities")\s*,\s*
  (?:false|Boolean\.FALSE)|setFeature\(\s*\w+\s*,|setEntityResolver\(
`;
const MAKES_PARSER = /Factory\s*\.\s*(?:new|create)\w+\(|new SAX(?:Builder|Reader)\(/;

/** Java's parsers load external entities as they come. One from another file may be shut. */
export const parserLeftOpen: Condition = (_, program) =>
  program.mentions(MAKES_PARSER) && !program.mentions(SHUTS_ENTITIES);
