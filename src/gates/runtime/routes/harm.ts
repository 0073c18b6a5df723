import { wordOf } from "../../../languages/contract/outline.ts";
import { regexWith } from "../../../model/regex.ts";
import type { Route } from "./route.ts";

const HARMFUL = new RegExp(
  `\\b(?:${[
    "(?:log|sign) ?(?:out|off)",
    "delete|destroy|remove|erase|purge|wipe|drop|truncate|flush|clear",
    "unsubscribe|unfollow|unlink|disconnect|revoke|deactivate|disable|cancel|close",
    "shutdown|restart|reset(?! password)(?<!password reset)",
  ].join("|")})\\b`,
);

function wordsOf(name: string): string {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  return spaced.replace(/[^A-Za-z]+/g, " ").toLowerCase();
}

export const isHarmfulName = (name: string): boolean => HARMFUL.test(wordsOf(name));

/** Whether the path, or the name of the handler, says that a visit ends a session or loses data. */
export function soundsHarmful({ pattern, uses, isHandler }: Route): boolean {
  const handler = isHandler ? uses.at(-1) : undefined;
  const fixedPart = pattern.replace(/\[[^\]]*\]/g, "");
  const names = [fixedPart, typeof handler === "object" ? wordOf(handler) : ""];
  return names.some(isHarmfulName);
}

const OUTSIDE_LOGIN = regexWith("i")`
  \b(?:oauth\d?|oidc|saml|sso)\b|\b(?:auth|login|connect)\/
  (?:github|gitlab|google|twitter|facebook|linkedin|microsoft|apple|discord|slack)\b
`;

export const isOutsideLogin = (path: string): boolean => OUTSIDE_LOGIN.test(path);

/** The server may call the provider before it redirects there. */
export const signsInElsewhere = ({ pattern }: Route): boolean => isOutsideLogin(pattern);
