/** The encodings of a shorter value would turn up by chance. */
const SHORTEST_ENCODED = 8;
const LONGEST_PATTERN = 2000;
const SPACE = String.raw`(?:\s|\+|%(?:25)?(?:20|0[9aAdD])|\\{1,4}[nrt ]|&#\w+;){1,40}`;

const hex = (code: number, digits: number): string =>
  code
    .toString(16)
    .padStart(digits, "0")
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/** A character as itself, and as JSON, a URL, HTML, a shell or a language's own printer writes it. */
function escapesOf(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const bytes = [...Buffer.from(character)];
  const forms = [
    String.raw`\\{0,7}${units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join("")}`,
    units.map((unit) => String.raw`\\{1,4}u${hex(unit, 4)}`).join(""),
    bytes.map((byte) => String.raw`(?:%(?:25)?|\\{1,4}x)${hex(byte, 2)}`).join(""),
    String.raw`&#?\w{2,8};`,
    ...(character === "'" ? [String.raw`'\\''|'"'"'|''`] : []),
  ];
  return `(?:${forms.join("|")})`;
}

/** Base64 spells a value in three ways, by what stands before it. The edges depend on that too. */
function inBase64(bytes: Buffer, encoding: "base64" | "base64url"): string[] {
  const inside = [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString(encoding)
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );
  return [bytes.toString(encoding), ...inside];
}

export interface Spellings {
  literals: string[];
  /** For a value with characters that programs escape. */
  escaped: RegExp | undefined;
}

export function spellingsOf(value: string): Spellings {
  const bytes = Buffer.from(value);
  const encoded =
    value.length < SHORTEST_ENCODED
      ? []
      : [...inBase64(bytes, "base64"), ...inBase64(bytes, "base64url"), bytes.toString("hex")];
  const pattern = value.replace(/(\s+)|\W/gu, (one, space) => (space ? SPACE : escapesOf(one)));
  return {
    literals: [...new Set([value, ...encoded])],
    escaped:
      pattern !== value && value.length <= LONGEST_PATTERN ? new RegExp(pattern, "g") : undefined,
  };
}
