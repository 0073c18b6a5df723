import picocolors from "picocolors";
import { plain } from "../report/plain.ts";

export const colors = picocolors.createColors(
  Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb",
);

/** Never 2, which an agent client reads as "block". */
export const EXIT = { pass: 0, fail: 1, incomplete: 3 } as const;

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", () => {});

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`);
}

/**
 * Tells a person at a terminal what is going on. A program that reads the output gets the result
 * alone.
 */
export function progress(line: string): void {
  if (process.stderr.isTTY) printError(colors.dim(plain(line)));
}
