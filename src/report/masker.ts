import { statSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../secrets/mask.ts";
import { isSecretName } from "../secrets/names.ts";
import { namesIn, readTextIfPresent } from "../system/storage/files.ts";

const SHORTEST_SECRET = 8;
const SHORTEST_CUT = 4;
export const MASK = "********";

function variablesInFiles(folder: string): [string, string][] {
  const files = namesIn(folder).filter(
    (name) =>
      /^\.env(?!.*(?:example|sample|template))/.test(name) &&
      statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
  );
  const lines = files.flatMap((name) => [
    ...(readTextIfPresent(join(folder, name)) ?? "").matchAll(
      /^(?:export )?(\w+) *= *["']?([^\s"']+)/gm,
    ),
  ]);
  return lines.map(([, name = "", value = ""]) => [name, value]);
}

function secretIn(name: string, value: string): string {
  const password = /:\/\/[^:/]*:([^@/]+)@/.exec(value)?.[1];
  return password ?? (isSecretName(name) && !value.startsWith("/") ? value : "");
}

/** Text that was shortened may end in the first part of a secret. */
function withoutCutValue(text: string, value: string): string {
  const pieces = text.split("…");
  const masked = pieces.slice(0, -1).map((piece) => {
    const at = piece.indexOf(value.slice(0, SHORTEST_CUT), piece.length - value.length);
    return at >= 0 && value.startsWith(piece.slice(at)) ? piece.slice(0, at) + MASK : piece;
  });
  return [...masked, pieces.at(-1)].join("…");
}

export function withoutValues(text: string, values: Iterable<string>): string {
  const spellings = [...values]
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)])
    .sort((a, b) => b.length - a.length);
  return spellings.reduce(
    (masked, value) => withoutCutValue(masked.replaceAll(value, MASK), value),
    text,
  );
}

/**
 * Hides what looks like a secret, the secrets that a program gets from its environment or its
 * folder's .env files, and the values in `hidden`, which may still grow.
 */
export function maskerFor(
  env: Record<string, string>,
  folder: string,
  hidden: Iterable<string> = [],
): (text: string) => string {
  const values = [...Object.entries({ ...process.env, ...env }), ...variablesInFiles(folder)]
    .map(([name, value = ""]) => secretIn(name, value))
    // A plain word such as "postgres" would be blotted out of every message.
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/^[a-z]{1,12}$/.test(secret));
  return (text) => withoutValues(maskSecrets(text), [...values, ...hidden]);
}
