import { posix } from "node:path";
import { programName } from "../../runners/words.ts";
import { answered, type Path, withStatus } from "./shell-paths.ts";
import { answerOf, isKnown } from "./shell-words.ts";

function withOptions(path: Path, args: string[]): Path {
  const now = withStatus(path, 0);
  for (const [at, word] of args.entries()) {
    const isOn = (/^[+-]/.test(word) ? word : args[at - 1])?.startsWith("-") ?? false;
    if (/^[+-][a-z]*e|^errexit$/.test(word)) now.stopsOnError = isOn;
    if (word === "pipefail") now.hasPipefail = isOn;
  }
  return now;
}

/** Undefined for any other program. */
export function builtIn([name = "", ...args]: string[], path: Path): Path[] | undefined {
  const [first] = args;
  const done = withStatus(path, 0);
  switch (programName(name)) {
    case "":
    case ":":
    case "true":
    case "echo":
    case "printf":
      return [done];
    case "false":
      return [withStatus(path, 1)];
    case "exit":
    case "return": {
      // A computed status is taken to pass on a failure that came before.
      const given = first && isKnown(first) ? Number(first) % 256 : Number(path.hasFailure);
      return [{ ...path, status: first ? given : path.status, leaves: name as "exit" | "return" }];
    }
    case "break":
    case "continue":
      return [{ ...done, leaves: "loop" }];
    case "set":
      return [withOptions(path, args)];
    case "cd":
      return [{ ...done, cwd: posix.join(path.cwd, first && isKnown(first) ? first : ".") }];
    case "trap":
      return [args.some((one) => /^(?:EXIT|0)$/.test(one)) ? { ...done, onExit: first } : done];
    case "wait":
      return [withStatus(path, first ? (path.background ?? 0) : 0)];
    case "test":
      return answered(path, answerOf(args));
    default:
      return undefined;
  }
}
