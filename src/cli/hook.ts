import { fstatSync, readFileSync, writeSync } from "node:fs";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import { handleHook } from "../hook/handle.ts";
import { Failure } from "../model/failure.ts";
import { decode } from "../system/storage/files.ts";

const UNKNOWN_CLIENT =
  "notyet: NOTHING IS BEING CHECKED: this version does not know the client that `--client` names.";

async function readInput(): Promise<string> {
  const isTerminal = fstatSync(0).isCharacterDevice() && (await import("node:tty")).isatty(0);
  if (isTerminal) throw new Failure("hook-input", "standard input is a terminal");
  return decode(readFileSync(0));
}

/** Streams are left alone here: setting them up would cost more than the rest of an idle stop. */
export async function run(args: string[]): Promise<number> {
  const name = /--client[ =](\S*)/.exec(args.join(" "))?.[1] ?? DEFAULT_CLIENT.name;
  const client = CLIENTS.find((one) => one.name === name);
  if (!client) {
    // A teammate's newer release may have registered it, and any other exit code could deny edits.
    writeSync(1, `${JSON.stringify({ systemMessage: UNKNOWN_CLIENT })}\n`);
    return 0;
  }
  const { stdout, stderr, exitCode } = await handleHook(
    client,
    readInput,
    args.includes("--plugin"),
  );
  if (stdout) writeSync(1, stdout);
  if (stderr) writeSync(2, stderr);
  return exitCode;
}
