import { securityRules } from "../../../generated/security-rules.ts";
import { sinkNeeds } from "../../../generated/sink-needs.ts";
import { sinkWords } from "../../../generated/sink-words.ts";
import { languageFor } from "../../languages/index.ts";
import { cached, once } from "../../model/maps.ts";
import { regex, regexWith } from "../../model/regex.ts";
import type { Family } from "../../syntax/script.ts";
import { takesShortcuts } from "../../system/self.ts";
import { PUBLIC_PREFIX } from "./checks/public-names.ts";
import type { DetectedRule, SecurityRule, Settings, Sink, SiteForm } from "./rule.ts";

export interface Pattern {
  rule: SecurityRule;
  sink: Sink;
  form: SiteForm;
  pattern: string;
  /** The name by which code calls or assigns it, unless it has an alias. */
  word: string;
}

/**
 * The patterns of each language by their last word: the places of the rule and the sink, the form
 * and the pattern.
 */
export type SinkWords = Record<Family, Record<string, [number, number, SiteForm, string][]>>;

export const wordsIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];

/**
 * What follows a name where it is called, given another name, or given a value. Prose and
 * `name.other` do not match.
 */
const USES: Record<SiteForm, RegExp> = {
  call: /\s*(?:[(<?!`)\]"',;:}=|#\\]|\/[/*]|\.(?:call|bind)\b|as\s|from\s|$)/my,
  assign: /[\s"'`\])!]*(?:\S{0,2}=|[:#]|\/[/*])/y,
  key: /[\s"'\]]*(?:[:=,}>/#]|\w+=)/y,
};
/** Most mentions of `Function` are of the type. */
const MAKES_FUNCTION = regex`
  \bFunction[\s"'\])]*(?:\(|\/[/*]|\.call|\.bind| as )|[=(]\s*(?:\w+\.)?Function\b(?!\.)
  |\bFunction\s*:
`;

const AFTER_BRACKET = /\((?:\s|\/\*[^*]{0,200}\*\/|(?:#|\/\/) [^\n]{0,200}\n)+/g;

const WITHIN_CALLEE = /(?<=\w) ?\/\*[^*]{0,200}\*\/ ?(?=\()|(?<=[\w)])\r?\n[ \t]*(?=\.\w)/g;

/** The code with each call's name in one piece, and its first argument right after the bracket. */
export const tightened = (code: string): string =>
  code.replace(WITHIN_CALLEE, "").replace(AFTER_BRACKET, "(");

/** Whether a word stands anywhere right before what a sticky pattern matches. */
function isFollowedBy(text: string, word: string, following: RegExp): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!word.startsWith("$") && /\w/.test(text.charAt(at - 1))) continue;
    following.lastIndex = at + word.length;
    if (following.test(text)) return true;
  }
  return false;
}

/** The sinks that a text can reach at all. With none, it need not be parsed. */
export function patternsIn(family: Family, text: string): Pattern[] {
  const index = sinkWords[family];
  const { roles, afterModule, infersTypes } = languageFor({ family }).sinkSigns;
  const words = new Set(wordsIn(text));
  const answers = new Map<RegExp | string, boolean>();
  const matches = (sign: RegExp): boolean => cached(answers, sign, () => sign.test(text));
  const tight = once(() => tightened(text));
  const holds = (needs: string): boolean =>
    cached(answers, needs, () => {
      const sign = (sinkNeeds[needs] as () => RegExp)();
      return sign.test(text) || (tight() !== text && sign.test(tight()));
    });
  const isUsed = ({ form, word }: Pattern): boolean =>
    cached(answers, `${form}\0${word}`, () => isFollowedBy(text, word, USES[form]));
  const mayReach = (one: Pattern): boolean => {
    const { pattern } = one;
    const [root = ""] = pattern.split(".");
    if (infersTypes && /\(\)|^\$/.test(pattern)) return isUsed(one);
    const isRole = root.startsWith("$") && root !== pattern;
    if (!wordsIn(isRole ? pattern.slice(root.length) : pattern).every((word) => words.has(word)))
      return false;
    const sign = root.startsWith("$") ? roles[root] : undefined;
    if (sign && !matches(sign)) return false;
    if (pattern === "Function") return matches(MAKES_FUNCTION);
    const isModule = /^\w+$/.test(root) && root !== pattern;
    if (isModule && afterModule && !isFollowedBy(text, root, afterModule)) return false;
    return isUsed(one);
  };
  const takesAll = !takesShortcuts();
  return Object.keys(index)
    .filter((word) => takesAll || words.has(word))
    .flatMap((word) =>
      (index[word] ?? []).map(([at, sinkAt, form, pattern]): Pattern => {
        const rule = securityRules[at] as SecurityRule;
        return { rule, sink: rule.sinks[family]?.[sinkAt] as Sink, form, pattern, word };
      }),
    )
    .filter((one) => (takesAll || mayReach(one)) && (!one.sink.needs || holds(one.sink.needs)));
}

const MAY_HOLD_ROUTE = regex`
  \.(?:get|post|put|patch|delete|del|all|route|websocket)\b
  |\b(?:GET|POST|PUT|PATCH|DELETE|request|actions?|loader)\b|use server|export default|@Controller
  |View(?:Set)?\b|\bmodel\s*=|template_name
`;

const MAY_QUERY_ONE_RECORD = regex`
  \.find[BUFO]|\.(?:update|delete|destroy)\w*\(\s*\{|\.objects\.|_or_404|\.query[.(][gA-Z]
  |\.get\([A-Z]\w*,
`;
/** Both spell out the events, since only a pattern that is written out is compiled with the binary. */
const MAY_TAKE_EVENTS = regexWith("i")`
  hook|x.github.event|svix
  |["'](?:checkout\.session|\w+_intent|invoice|customer|charge|user)\.[a-z]
`;
const NAMES_A_SENDER = regexWith("i")`
  stripe|github|clerk|svix
  |["'](?:checkout\.session|\w+_intent|invoice|customer|charge|user)\.[a-z]
`;

/** Two keys in a row, a walk down a path, a merge that calls itself, or a lookup beside input. */
const MAY_LOOK_UP_BY_INPUT = regex`
  (?<!\[[ijxy])(?<=[a-zA-Z)])\]\[[a-zA-Z_][^\n=]{0,80}\]\s*=[^=>]
  |reduce\([\s\S]{0,200}\)\[\w{1,40}\]\s*=[^=>]|Object\.assign\(\w{1,40}\[
  |\b(?<walker>\w{1,40}) = \(?\k<walker>\[
  |\((?<target>\w{1,40}\[\w{1,40}\])[^,\n]{0,9}, \w{1,40}\[[\s\S]{0,300}\k<target> =[^=]
  |\b(?<written>\w{1,40}\[\w{1,40}\]) =[^=][\s\S]{0,300}\(\k<written>[^,\n]{0,9}, \w{1,40}\[
  |= \(?\w{1,40}\[[\s\S]{0,300}\b(?:req|request|body)\.
  |\b(?:req|request|body)\.[\s\S]{0,300}= \(?\w{1,40}\[
`;

/** What a file must hold for each rule that is not about named sinks: all of these. */
const KEYWORDS: Record<DetectedRule, RegExp[]> = {
  "secret-in-client-bundle": [PUBLIC_PREFIX],
  "secret-fallback": [
    /SECRET|PASS|PWD|TOKEN|_KEY|PEPPER|secret_key|_secret\b|password:|[sS]ecret:|key:/,
    /\benv|[eE]nv\(|environ|config|BaseSettings|@Value/,
  ],
  "insecure-random": [
    /Math\s*\.\s*random|= Math\s*(?:;|$)|^[ \t]*(?:import [\w, ]*\brandom\b|from random\b)|"math\/rand|(?<!Secure)Random\b(?:\(|\.current)/m,
  ],
  "tls-verification-off": [
    /checkServerTrusted|[hH]ostnameVerifier|_HOSTNAME_VERIFIER|Trust(?:Material|ManagerFactory|All)/,
  ],
  "cors-with-credentials": [/access-control-allow-credentials/i],
  "missing-auth-guard": [MAY_HOLD_ROUTE],
  "missing-owner-check": [
    /\.find(?:ById|ByPk)|\{\s*_?id\b|\((?:\w+, ?)?(?:pk|id)=|\.get\w*\([A-Z]|\.query\b/,
    MAY_QUERY_ONE_RECORD,
    /\bparams\b|use server|def \w+\(\s*request\b|^@\w+\.\w+\(|\breq\.(?:body|query)/m,
  ],
  "prototype-pollution": [/[a-zA-Z)]\]\s*=[^=>]|Object\.assign\(/, MAY_LOOK_UP_BY_INPUT],
  "webhook-unverified": [
    MAY_TAKE_EVENTS,
    NAMES_A_SENDER,
    /["'][a-z_]+\.[a-z_.]+["']|x.github.event|svix|signature|\bpost\b/i,
  ],
};

/** Only a pattern with a dot or a bracket can match more in the tightened code. */
const SPANS_A_CALL = /\\[.(]/;

export function detectorsFor(text: string, { auth }: Settings): Map<DetectedRule, RegExp> {
  const rules = (Object.keys(KEYWORDS) as DetectedRule[]).filter(
    (rule) => rule !== "missing-auth-guard" || auth.guards.length > 0,
  );
  const tight = tightened(text);
  const isShown = (keyword: RegExp): boolean =>
    keyword.test(text) ||
    (tight !== text && SPANS_A_CALL.test(keyword.source) && keyword.test(tight));
  return new Map(
    rules
      .filter((rule) => !takesShortcuts() || KEYWORDS[rule].every(isShown))
      .map((rule) => [rule, KEYWORDS[rule][0] as RegExp]),
  );
}
