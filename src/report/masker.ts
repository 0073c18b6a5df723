import { statSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../secrets/mask.ts";
import { isSecretName } from "../secrets/names.ts";
import { namesIn, readTextIfPresent } from "../system/files.ts";

const SHORTEST_SECRET = 8;

function variablesInFiles(folder: string): [string, string][] {
  const files = namesIn(folder).filter(
    (name) =>
      /^\.env(?!.*(?:example|sample|template))/.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
  );
  const lines = files.flatMap((name) => [
    ...(readTextIfPresent(join(folder, name)) ?? "").matchAll(/^(?:export )?(\w+) *= *["']?([^\s"']+)/gm),
  ]);
  return lines.map(([, name = "", value = ""]) => [name, value]);
}

/** Hides what looks like a secret, and the secrets that a program gets from its environment or its folder's .env files. */
export function maskerFor(env: Record<string, string>, folder: string): (text: string) => string {
  const values = [...Object.entries({ ...process.env, ...env }), ...variablesInFiles(folder)].flatMap(([name, value = ""]) => {
    const secret = /:\/\/[^:/]*:([^@/]+)@/.exec(value)?.[1] ?? (isSecretName(name) && !value.startsWith("/") ? value : "");
    // A plain word such as "postgres" would be blotted out of every message.
    return secret.length >= SHORTEST_SECRET && !/^[a-z]{1,12}$/.test(secret) ? [secret] : [];
  });
  return (text) => values.reduce((masked, value) => masked.replaceAll(value, "********"), maskSecrets(text));
}
