import { parse } from "node:querystring";
import type { Step } from "../../../config/flows.ts";
import { hideFromNowOn } from "../../../secrets/mask.ts";
import { isSecretName } from "../../../secrets/names.ts";

/** A shorter one would blot out parts of most words. */
const SHORTEST = 3;

const isPasswordName = (name: string): boolean =>
  /passw|passphrase|\b(?:pin|otp|cookie)\b/i.test(name) || isSecretName(name);

function valuesOfSecretKeys(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    typeof item !== "object" && isPasswordName(key)
      ? [String(item).replace(/^(?:Bearer|Basic|Token) /i, "")]
      : valuesOfSecretKeys(item),
  );
}

function passwordsIn(step: Step): string[] {
  if ("fill" in step) {
    const { with: value, ...target } = step.fill;
    return Object.values(target).some((name) => isPasswordName(String(name))) ? [value] : [];
  }
  if (!("request" in step)) return "headers" in step ? valuesOfSecretKeys(step.headers) : [];
  const forms = [step.body, step.request.split("?")[1]].map((form) => parse(form ?? ""));
  const inJsonText = [...(step.body ?? "").matchAll(/"([^"]+)"\s*:\s*"([^"]*)"/g)].map(
    ([, key = "", value]) => ({
      [key]: value,
    }),
  );
  return valuesOfSecretKeys([step.json, step.headers, forms, inJsonText]);
}

/** The passwords and tokens of a run, which no report or log may show. */
export class Passwords {
  readonly values = new Set<string>();

  add(value: string): void {
    const isPlaceholder = /^\{[\w:-]+\}$/.test(value);
    if (value.length < SHORTEST || isPlaceholder) return;
    this.values.add(value);
    hideFromNowOn([value]);
  }

  addFrom(steps: Step[]): void {
    for (const value of steps.flatMap(passwordsIn)) this.add(value);
  }

  addSaved(name: string, keys: string, value: unknown): void {
    const isSecret = [name, keys].some(
      (one) => isPasswordName(one) || /jwt|session|access|refresh/i.test(one),
    );
    if (isSecret && typeof value === "string") this.add(value);
  }
}
