import { regex, regexWith } from "../../../model/regex.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Place } from "./links.ts";
import { isInBody, namesIn } from "./reach.ts";
import { ENFORCES, IDENTIFIES, IS_LENIENT, inSnakeCase, MAY_GUARD } from "./words.ts";

/** Something in the code that guards a route, or may. */
export interface Sign extends Place {
  text: string;
  /** A name can be listed as a guard. A check is written out in place. */
  form: "name" | "check";
  isSure: boolean;
}

const REFUSES = regexWith("i")`
  \b40[13]\b|_40[13]_|unauthori[sz]ed|unauthenticated|forbidden|PermissionDenied|not.authenticated
  |(?:redirect|navigate|push|replace|destination|URL|pathname)[^;]{0,80}(?:log.?in|sign.?in)
`;
const LEAVES = /\b(?:return|throw|raise|redirect|abort|notFound)\b/;
/** A helper such as `getUserId` says that nobody is signed in, and turns nobody away. */
const LOOKS_UP = /^_?(?:get|find|read|use|maybe|try|resolve|is|has)(?!ServerSideProps)[A-Z_]/;
const GIVES_NOTHING = /\breturn(?: (?:null|undefined|false|None|False))?\s*(?:[;}]|$)/m;
/** A test in one case of several guards that case, and not the route. */
const ONE_CASE = new Set(["switch_case", "case_clause"]);
const ASKS_WHO = regexWith("i")`
  session|auth(?!or(?!i[sz]))|token|user|logged|signed|api.?key|role|admin|secret|\bcan[A-Z_]
`;
/** A test for a caller who is not signed in, whatever answer that caller then gets. */
const NOBODY = regex`
  (?:!|\bnot )\s*\(?(?:await )?(?:(?:req|request|ctx|locals|context|event|g)\.(?:\w+\??\.)?
  (?:user|auth|session|isAuthenticated)|session\b|is(?:Authenticated|LoggedIn|SignedIn)|current_?[uU]ser)
`;
/** A wrong password, or a record that is another user's, is refused to those who are signed in. */
const ASKS_MORE = regexWith("i")`
  password|credential|(?:owner|author|user)(?:_?id|\.id)?\s*!==?\s*(?!null|undefined)|!==?\s*[\w.?]*user
`;
const SETTINGS = regex`
  \b(?:requires?Auth|authRequired|auth):\s*(?:true|["']\w)|next-auth\/middleware
  |\bLogin\w*Middleware\b|\bpermissions\.Is(?:Authenticated|AdminUser)
`;
const signs = new WeakMap<Node, Sign[]>();

function signOfName(place: Place, node: Node): Sign | undefined {
  const { program } = place;
  const { kinds } = program.dialect;
  const parts = node.text.split(/\??\./).map((part) => part.trim());
  const imported = program.bindingOf(node)?.writes[0]?.from;
  const spellings = [
    ...parts.slice(-1),
    ...(parts.length === 2 && /procedure|client$/i.test(parts[0] ?? "") ? parts : []),
    ...(/^auth/i.test(parts.at(-2) ?? "") ? [parts.slice(-2).join(".")] : []),
    ...(imported?.is === "import" ? imported.path : []),
  ].map(inSnakeCase);
  const is = (pattern: RegExp): boolean => spellings.some((one) => pattern.test(one));
  const enforces = is(ENFORCES) || is(/^auth_(?:required|user|admin)$/);
  if (!(enforces || is(IDENTIFIES) || is(MAY_GUARD)) || is(IS_LENIENT)) return undefined;
  const { parent } = node;
  const isDeclared =
    kinds.name.has(node.kind) &&
    (program.dialect.occurrence(node)?.scope ?? !program.dialect.occurrence(node));
  if (isDeclared || parent?.field("left") === node) return undefined;
  const inBody = isInBody(place, node);
  const isCalled =
    program.call(parent)?.callee === node || /^jsx_\w+_element$/.test(parent?.kind ?? "");
  const isDependency = /^(?:Depends|Security)\(/.test(parent?.parent?.text.slice(0, 9) ?? "");
  if (inBody && !isCalled && !isDependency) return undefined;
  // As in `bucket.authorize()`, which limits a rate.
  const isOthersVerb =
    is(/^auth(?:enticate|ori[sz]e)/) &&
    parts.length > 1 &&
    !/^(?:this|self|passport)$/.test(parts[0] ?? "");
  const isUnheeded = inBody && isCalled && (!enforces || is(/^is_/) || isOthersVerb);
  if (isUnheeded && is(IDENTIFIES)) return undefined;
  const isSure = (enforces || is(IDENTIFIES)) && !isUnheeded;
  return { program, node, text: node.text, form: "name", isSure };
}

function signOfBranch({ program }: Place, node: Node): Sign | undefined {
  const test = node.field("condition");
  if (!test) return undefined;
  const [asked, outcome] = [program.codeOf(test), program.text.slice(test.end, node.end)];
  const first = program.codeOf(node.field("consequence") ?? test).slice(0, 400);
  const refuses = REFUSES.test(first) || REFUSES.test(outcome.slice(-200));
  const name = program.dialect.functionName(program.ownerOf(node))?.text ?? "";
  // What a click does is no guard of the page that it is on.
  if (program.hasJsx && /^(?:handle|on)[A-Z]/.test(name) && !/\b40[13]\b/.test(outcome))
    return undefined;
  const onlyTells = LOOKS_UP.test(name) && GIVES_NOTHING.test(first);
  const isForNobody = NOBODY.test(asked) && LEAVES.test(first) && !onlyTells;
  if (!refuses && !isForNobody) return undefined;
  const asksWho = isForNobody || (ASKS_WHO.test(asked) && !ASKS_MORE.test(asked));
  const isSure = asksWho && !node.closest(ONE_CASE);
  const text = `if ${asked.replace(/\s+/g, " ")}`;
  return { program, node, text, form: "check", isSure };
}

function findSigns(place: Place): Sign[] {
  const { program, node } = place;
  const code = program.codeOf(node);
  const setting = SETTINGS.exec(code)?.[0];
  const refusal = REFUSES.exec(code)?.[0];
  const branches =
    refusal || NOBODY.test(code) ? node.findAll(anyKind(program.dialect.kinds.branch)) : [];
  const written = (text: string | undefined, isSure: boolean): Sign[] =>
    text ? [{ ...place, text, form: "check", isSure }] : [];
  return [
    ...namesIn(place).flatMap((name) => signOfName(place, name) ?? []),
    ...branches.flatMap((branch) => signOfBranch(place, branch) ?? []),
    ...written(setting, true),
    ...written(refusal, false),
  ];
}

/** What looks like a guard in one piece of code, for a project that has named none. */
export function signsIn(place: Place): Sign[] {
  const found = signs.get(place.node) ?? findSigns(place);
  signs.set(place.node, found);
  return found;
}
