import { secretsInEnvFile, secretsInLine, secretsInVariable } from "../secrets/given.ts";
import { hideFromNowOn, MASK, maskSecrets } from "../secrets/mask.ts";
import { SecretValues } from "../secrets/values.ts";
import { unreadEnvFiles } from "../system/storage/env-files.ts";

const SHORTEST_CUT = 4;

/** Text that was shortened may end in the first part of a secret. */
function withoutCutValue(text: string, value: string): string {
  const pieces = text.split("…");
  const masked = pieces.slice(0, -1).map((piece) => {
    const at = piece.indexOf(value.slice(0, SHORTEST_CUT), piece.length - value.length);
    return at >= 0 && value.startsWith(piece.slice(at)) ? piece.slice(0, at) + MASK : piece;
  });
  return [...masked, pieces.at(-1)].join("…");
}

/** Also hides values that are too short or too plain to be hidden from all output. */
export function withoutValues(
  text: string,
  values: Iterable<string>,
  known = new SecretValues(),
): string {
  for (const value of values) known.add(value);
  return [...values].reduce(withoutCutValue, maskSecrets(text, known));
}

export const hideSecretsOfLine = (line: string): void => hideFromNowOn(secretsInLine(line));

/** Hides from all output the secrets that a program gets from its environment or from .env files. */
export function hideSecretsAround(env: Record<string, string>, folder: string): void {
  hideFromNowOn([
    ...[...Object.entries(process.env), ...Object.entries(env)].flatMap(([name, value = ""]) =>
      secretsInVariable(name, value),
    ),
    ...unreadEnvFiles(folder).flatMap(secretsInEnvFile),
  ]);
}

/** The mask for a program's output. It also hides the values in `hidden`, which may still grow. */
export function maskerFor(
  env: Record<string, string>,
  folder: string,
  hidden: Iterable<string> = [],
): (text: string) => string {
  hideSecretsAround(env, folder);
  const known = new SecretValues();
  return (text) => withoutValues(text, hidden, known);
}
