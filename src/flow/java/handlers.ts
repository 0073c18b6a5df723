import { regex } from "../../model/regex.ts";
import type { Parameter } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { roleOfType } from "../ir/qualify.ts";
import { annotationLike, annotationsOf } from "./declarations.ts";

const MAPPING = /^(?:(?:Get|Post|Put|Patch|Delete|Request|Message)Mapping|POST|PUT|PATCH)$/;
const FROM_REQUEST = regex`
  ^(?:Request(?:Param|Body|Header|Part)|(?:Path|Matrix)Variable|CookieValue|ModelAttribute|Payload
  |(?:Query|Path|Header|Cookie|Form|FormData|Matrix|Bean)Param|QueryValue|Rest(?:Query|Path|Form))$
`;
const ONLY_DESCRIBES = /^@(?:Valid(?:ated)?|Not\w+|Null\w+|Size|Parameter|ApiParam)\b/;
/** What Spring fills from the application, and not from the request. */
const INJECTED = regex`
  ^(?:\w*(?:Model|ModelMap|Attributes|Session|Principal|Authentication\w*|UserDetails|Context|Builder)
  |BindingResult|Errors|Locale|Pageable|Sort|SessionStatus|Writer|OutputStream|Jwt|File)\b
`;

export function findRole(program: Program, { fn, node }: Parameter): string | undefined {
  const type = node.field("type");
  const role = roleOfType(program, type);
  if (role || !type) return role;
  if (annotationLike(node, FROM_REQUEST)) return "$parsed";
  if (annotationLike(fn, /^(?:Mcp)?Tool$/)) return "$model";
  const isPlain = annotationsOf(node).every(({ text }) => ONLY_DESCRIBES.test(text));
  return isPlain && annotationLike(fn, MAPPING) && !INJECTED.test(type.text)
    ? "$parsed"
    : undefined;
}
