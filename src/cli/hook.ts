import { readFileSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { DEFAULT_CLIENT } from "../clients/index.ts";
import { handleHook } from "../hook/handle.ts";
import { Failure } from "../model/failure.ts";
import { decode } from "../system/storage/files.ts";

async function readInput(): Promise<string> {
  if (isatty(0)) throw new Failure("hook-input", "standard input is a terminal");
  return decode(readFileSync(0));
}

/** Streams are left alone here: setting them up would cost more than the rest of an idle stop. */
export async function run(): Promise<number> {
  const { stdout, stderr, exitCode } = await handleHook(DEFAULT_CLIENT, readInput);
  if (stdout) writeSync(1, stdout);
  if (stderr) writeSync(2, stderr);
  return exitCode;
}
