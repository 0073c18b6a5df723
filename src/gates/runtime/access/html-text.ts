const TOKEN =
  /<!--.*?-->|<(script|style|template|noscript|svg|title)\b.*?<\/\1\s*>|<(\/?)([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^'">])*)>|<[!?][^>]*>|([^<]+)/gis;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const RECORD_TAG = /^(?:tbody|td|li|dd|textarea)$/;
const AROUND_TAG = /^(?:nav|button|select)$/;
/** Inside `main` or an article these belong to the content. */
const OUTER_TAG = /^(?:header|footer|aside)$/;
const AROUND_ATTRIBUTE =
  /\brole=["']?(?:banner|navigation|contentinfo|menu|button|status|alert)\b|\b(?:class|id)=["']?(?:[^"'=]*\s)?(?:navbar|topbar|sidebar|user-?menu|btn|toast|flash)(?:["'\s]|$)/i;
const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  apos: "'",
  nbsp: " ",
};

export interface HtmlText {
  /** Each run of text, and each field's value. */
  all: string[];
  /** The same without the page's header, navigation and buttons, which differ from user to user. */
  main: string[];
  /** The part of `main` that stands where records do: in rows, list items and fields. */
  records: string[];
  asksForPassword: boolean;
}

interface Open {
  tag: string;
  isAround: boolean;
}

function decoded(text: string): string {
  return text.replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|(\w+));/gi, (whole, decimal, hex, name) =>
    name ? (ENTITIES[name] ?? whole) : String.fromCodePoint(Number(decimal ?? `0x${hex}`)),
  );
}

function attributeOf(attributes: string, name: string): string {
  const found = new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)'|(\\S+))`, "i").exec(attributes);
  return found?.[1] ?? found?.[2] ?? found?.[3] ?? "";
}

function isAround(tag: string, attributes: string, parents: Open[]): boolean {
  if (/^(?:html|body|main)$/.test(tag)) return false;
  if (parents.at(-1)?.isAround || AROUND_TAG.test(tag) || AROUND_ATTRIBUTE.test(attributes))
    return true;
  return OUTER_TAG.test(tag) && !parents.some((one) => /^(?:main|article)$/.test(one.tag));
}

/** What a reader gets from markup. Scripts and hidden fields, with their tokens, are left out. */
export function textOfHtml(html: string): HtmlText {
  const found: HtmlText = { all: [], main: [], records: [], asksForPassword: false };
  const parents: Open[] = [];
  const add = (text: string, isField = false): void => {
    if (text.trim() === "") return;
    found.all.push(decoded(text));
    if (parents.at(-1)?.isAround) return;
    found.main.push(decoded(text));
    if (isField || parents.some(({ tag }) => RECORD_TAG.test(tag)))
      found.records.push(decoded(text));
  };
  for (const [, , closes, name = "", attributes = "", text] of html.matchAll(TOKEN)) {
    const tag = name.toLowerCase();
    if (text) add(text);
    else if (closes) {
      const at = parents.findLastIndex((one) => one.tag === tag);
      if (at >= 0) parents.length = at;
    } else if (tag === "input") {
      const type = attributeOf(attributes, "type").toLowerCase();
      found.asksForPassword ||= type === "password";
      if (!/^(?:hidden|password|submit|button|checkbox|radio)$/.test(type))
        add(attributeOf(attributes, "value"), true);
    } else if (tag && !VOID.test(tag))
      parents.push({ tag, isAround: isAround(tag, attributes, parents) });
  }
  return found;
}
