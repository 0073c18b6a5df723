import { argumentsOf, HOLE, type Program } from "../../../flow/index.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Pick, Site } from "../rule.ts";
import { COMMAND_FLAG, SHELL } from "./shell.ts";
import { addedTo, holdsText } from "./values.ts";

/* Commands as Go and Java start them: word by word, or as one line that no shell reads. */

const DEEPEST = 4;

/** The lists of words that a value may be. A value that is no list is one word. */
function commandsIn(program: Program, value: Node, depth = 0): Node[][] {
  const expr = program.expr(value);
  const inner = (node: Node): Node[][] =>
    depth < DEEPEST ? commandsIn(program, node, depth + 1) : [[node]];
  if (expr.is === "list")
    return [expr.items.flatMap((item) => (item.spread ? inner(item.value).flat() : [item.value]))];
  if (expr.is === "choice" && !expr.isCopy) return expr.options.flatMap(inner);
  const given = program
    .definitions(value)
    .flatMap(({ from }) => (from.is === "value" && from.path.length === 0 ? [from.node] : []));
  const lists = given
    .filter((node) => program.expr(program.resolve(node)).is === "list")
    .flatMap(inner);
  const added = addedTo(program, value).filter(({ end }) => end <= value.start);
  return lists.length > 0 ? lists.map((words) => [...words, ...added]) : [[value]];
}

function commandsAt({ call, name }: Site, program: Program): Node[][] {
  const given = argumentsOf(call).slice(
    name.endsWith("Context") ? 1 : 0,
    name.endsWith(".exec") ? 1 : undefined,
  );
  const [only, another] = given;
  if (only && !another) return commandsIn(program, only);
  return [given.flatMap((value) => commandsIn(program, value).flat())];
}

/** What a shell among the words is told to run. Branches may each add a shell and its flag. */
export const scriptOfCommand: Pick = (site, program) =>
  commandsAt(site, program).flatMap((words) => {
    const isShell = (word: Node): boolean => holdsText(program, word, SHELL);
    const shell = words.findIndex(isShell);
    const follows = (at: number): boolean =>
      at > shell + 1 && holdsText(program, words[at - 1], COMMAND_FLAG);
    return shell < 0 ? [] : (words.find((word, at) => follows(at) && !isShell(word)) ?? []);
  });

/** The first word. Java splits a lone line at its spaces, so there input can add arguments too. */
export const programOfCommand: Pick = (site, program) =>
  commandsAt(site, program).flatMap((words) => words.slice(0, 1));

/** The entries of an environment in which input can choose the name, such as `LD_PRELOAD`. */
export const wholeVariables: Pick = ({ call }, program) => {
  const [, variables] = argumentsOf(call);
  const entries = variables ? commandsIn(program, variables).flat() : [];
  return entries.filter((entry) => program.knownText(entry).split("=")[0]?.includes(HOLE));
};
