import { unescape as percentDecoded } from "node:querystring";
import { regexWith } from "../model/regex.ts";
import { findSecrets } from "./find.ts";
import { isWorthHiding } from "./mask.ts";
import { isSecretName, wordsOf } from "./names.ts";
import { looksRandom } from "./randomness.ts";

/* The secrets that a program is given: in variables, in .env files and in its own line. */

const ASSIGNMENT = regexWith("gm")`
  ^[ \t#]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*
  (?=(?:(["'\`])((?:\\[^]|(?!\2)[^\\])*)\2)?)(.*)
`;
const IN_LINE = regexWith("g")`
  (?:--([\w-]+)[= ]|\b([A-Za-z_][\w-]*)(?:=|: ))(?:(?:Bearer|Basic|Token) )?
  (?=("[^"]*"|'[^']*'|[^\s"';&|]+))
`;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s/]+)@/g;
const BASIC_LOGIN = /(?:^|\s)(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)/g;
const PATH = /^[.~]{0,2}\/[a-z\d_./-]*$|^\/(?:Users|home|tmp|var|private)\//;
const MAY_NAME_SECRET = /\b(?:key|salt|pw|auth|seed|signature|cookie)$/;

function isSecret(name: string, value: string): boolean {
  if (
    name === "PWD" ||
    PATH.test(value) ||
    (/^\$[\w{(]/.test(value) && !/[a-z]\d|\d[a-z]/.test(value))
  )
    return false;
  const words = wordsOf(name);
  return (
    isSecretName(name) ||
    (MAY_NAME_SECRET.test(words) &&
      !/\b(?:public|publishable|anon)\b/.test(words) &&
      looksRandom(value, 16))
  );
}

export function secretsInLine(line: string): string[] {
  const named = [...line.matchAll(IN_LINE)].flatMap(([, option, variable, given = ""]) => {
    const value = given.replace(/^["']|["']$/g, "");
    const isOtherWord =
      option !== undefined && (/^(?:no|with)-/.test(option) || value.startsWith("-"));
    return !isOtherWord && isSecret(option ?? variable ?? "", value) ? [value] : [];
  });
  const passwords = [...line.matchAll(URL_PASSWORD), ...line.matchAll(BASIC_LOGIN)]
    .map(([, password = ""]) => password)
    .filter((password) => !/^[${]/.test(password))
    .flatMap((password) => [password, percentDecoded(password)]);
  return [
    ...findSecrets(line).map(({ start, end }) => line.slice(start, end)),
    ...named,
    ...passwords,
  ];
}

export function secretsInVariable(name: string, value: string): string[] {
  if (!isSecret(name, value)) return secretsInLine(value);
  // Output is masked as it arrives, which may be line by line.
  const lines = value.split("\n").filter((line) => !line.startsWith("-----"));
  return [
    value,
    value.replace(/^(?:Bearer|Basic|Token) /, ""),
    ...lines.map((line) => line.trim()),
  ];
}

/**
 * Shells, Docker and the dotenv libraries disagree about quotes, escapes and `#`, so every reading
 * counts, and so does a line that is overridden or commented out.
 */
export function secretsInEnvFile(text: string): string[] {
  return [...text.replaceAll("\r", "").matchAll(ASSIGNMENT)].flatMap(
    ([, name = "", , quoted, rest = ""]) => {
      const readings =
        quoted === undefined
          ? [rest.replace(/\s+#.*/, ""), rest.replace(/#.*/, ""), rest.replace(/\\(.)/g, "$1")]
          : [
              quoted,
              quoted.replaceAll("\\n", "\n"),
              quoted.replaceAll("\\n", "\n").replace(/\\(.)/g, "$1"),
            ];
      return [...new Set(readings)].flatMap((value) => secretsInVariable(name, value.trim()));
    },
  );
}

export const holdsSecret = (text: string): boolean => secretsInLine(text).some(isWorthHiding);
