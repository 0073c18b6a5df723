import { argumentsOf } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import type { Pick } from "../rule.ts";
import { isRecord, itemsOf } from "./values.ts";

const SHELL = /(?:^|[/\\])(?:(?:ba|z|da|k)?sh|cmd|powershell|pwsh)(?:\.exe)?$/i;
const COMMAND_FLAG = /^(?:-[a-z]*c|\/c|-command)$/i;

/**
 * The arguments of a spawned program that a shell reads: all of them under the `shell` option, or
 * the one after `sh -c`.
 */
export const shellText: Pick = ({ call }, program) => {
  if (!call) return [];
  const named = ["cmd", "args"].flatMap((key) => program.option(call, key) ?? []);
  const given = [...argumentsOf(call).filter((value) => !isRecord(program, value)), ...named];
  const words = given.flatMap((value) => itemsOf(program, value));
  if (program.literal(program.option(call, "shell"))) {
    if (idiomsOf(program).security.shellReadsFirstItemOnly) return words.slice(0, 1);
    return given.slice(0, 2).filter((value) => !program.functionAt(value));
  }
  const texts = words.map((word) => program.knownText(word));
  const shell = texts.findIndex((text) => SHELL.test(text));
  const flag = texts.findIndex((text, at) => at > shell && COMMAND_FLAG.test(text));
  return shell >= 0 && flag >= 0 ? words.slice(flag + 1, flag + 2) : [];
};
