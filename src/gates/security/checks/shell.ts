import { argumentsOf, mutationsOf, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Pick } from "../rule.ts";
import { isRecord, itemsOf } from "./values.ts";

export const SHELL = /(?:^|[/\\])(?:(?:ba|z|da|k)?sh|cmd|powershell|pwsh)(?:\.exe)?$/i;
export const COMMAND_FLAG = /^(?:-[a-z]*c|\/c|-command)$/i;

/** The items of a list, with those that are added to it before this use. */
function wordsOf(program: Program, list: Node): Node[] {
  const binding = program.bindingOf(list);
  const added = (binding ? mutationsOf(program, binding) : []).flatMap(({ at, from }) =>
    from.is === "value" && at.end <= list.start ? itemsOf(program, from.node) : [],
  );
  return [...itemsOf(program, list), ...added];
}

/**
 * The arguments of a spawned program that a shell reads: all of them under the `shell` option, or
 * the one after `sh -c`.
 */
export const shellText: Pick = ({ call }, program) => {
  if (!call) return [];
  const named = ["cmd", "args"].flatMap((key) => program.option(call, key) ?? []);
  const given = [...argumentsOf(call).filter((value) => !isRecord(program, value)), ...named];
  const words = given.flatMap((value) => wordsOf(program, value));
  if (program.literal(program.option(call, "shell"))) {
    if (idiomsOf(program).security.shellReadsFirstItemOnly) return words.slice(0, 1);
    return given.slice(0, 2).filter((value) => !program.functionAt(value));
  }
  const texts = words.map((word) => program.knownText(word));
  const shell = texts.findIndex((text) => SHELL.test(text));
  const isFlag = (at: number): boolean => at > shell && COMMAND_FLAG.test(texts[at] as string);
  // Branches may each add a shell and its flag, before the one line that adds the command.
  const command = words.find((_, at) => isFlag(at - 1) && !SHELL.test(texts[at] as string));
  return shell >= 0 && command ? [command] : [];
};
