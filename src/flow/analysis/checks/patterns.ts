import type { Danger } from "../../ir/knowledge.ts";
import { ALL, ORIGIN, Proof } from "./proofs.ts";

/** The characters that a value must be rid of to be harmless. */
export const HARMFUL: Partial<Record<Danger, string>> = {
  html: "<",
  shell: ";|&$`\n",
  sql: "'\" ",
  path: "/",
  code: "(`=",
  host: "/:.",
  redirect: "/:",
  template: "{<",
  xpath: "'",
  ldap: "*()",
};

/** A pattern that admits all the characters of one of these groups leaves room for an attack. */
const ATTACKS: Partial<Record<Danger, string[]>> = {
  html: ["<"],
  shell: [";", "|", "&", "`", "$("],
  sql: ["'", "( "],
  code: ["("],
  path: ["./"],
  host: [":/"],
  redirect: [":/", "/."],
  data: ["+/="],
  template: ["{", "<"],
  xpath: ["'", '"', "( "],
  ldap: ["*", ")"],
  prototype: ["_p"],
};

const ATOM =
  /\(\?<?[!=][^)]*\)|\(\?(?:P?<\w+>|[a-z]*:?)|\{[\d,]*\}|(\[(?:\\.|[^\]\\])*\]|\\.|[^()|*+?^$])/g;
const FIXES_START = /^\^(?:https?\??:\\?\/\\?\/(?:[\w|()?:-]|\\\.)+\\?\/|\\?\/(?:\(\?!|\[\^))/;

export function matchesCharacter(source: string): (character: string) => boolean {
  try {
    const regex = new RegExp(source);
    // With a letter on each side, `<[^>]*>` and the like, which only remove some markup, do not
    // pass.
    return (character) => regex.exec(`a${character}a`)?.[0] === character;
  } catch {
    return () => false;
  }
}

function admitsCharacter(atom: string, character: string): boolean {
  try {
    return !/^\\[AZzbB]$/.test(atom) && new RegExp(`^${atom}$`).test(character);
  } catch {
    return true;
  }
}

const hasOuterChoice = (source: string): boolean => {
  let flat = source.replace(/\\.|\[[^\]]*\]/g, "");
  while (/\([^()]*\)/.test(flat)) flat = flat.replace(/\([^()]*\)/g, "");
  return flat.includes("|") && !flat.includes("$|^");
};

/** What it shows about a text that it matches a pattern. */
export function proofsOfMatch(source: string, fromStart: boolean, toEnd: boolean): number {
  const isWhole =
    (fromStart || /^(?:\^|\\A)/.test(source)) && (toEnd || /(?:\$|\\[Zz])$/.test(source));
  const fixed = FIXES_START.test(source.replace(/^\^?/, fromStart ? "^" : "$&")) ? ORIGIN : 0;
  if (!isWhole || (!toEnd && hasOuterChoice(source))) return fixed;
  const atoms = [...source.matchAll(ATOM)].flatMap(([, atom]) => atom ?? []);
  const admits = (character: string): boolean =>
    atoms.some((atom) => admitsCharacter(atom, character));
  const open = Object.entries(ATTACKS)
    .filter(([, groups]) => groups.some((group) => [...group].every(admits)))
    .reduce((all, [danger]) => all | Proof[danger as Danger], 0);
  const halves = Proof.slash | Proof.noDoubleSlash | Proof.noDots | Proof.relative;
  return (ALL & ~open & ~halves) | fixed;
}

/** What it shows about a text that a pattern is found nowhere in it. */
export function proofsOfNoMatch(source: string): number {
  const matches = matchesCharacter(source);
  const noDots = /(?:^|\|)\\\.\\\.(?:$|\|)/.test(source) ? Proof.noDots : 0;
  return Object.entries(HARMFUL)
    .filter(([, characters]) => [...characters].every(matches))
    .reduce((all, [danger]) => all | Proof[danger as Danger], noDots);
}
