let hasBusyThreads = false;

/** Notes that a thread was given up on, for which the process must not wait. */
export function leaveBusyThreads(): void {
  hasBusyThreads = true;
}

export function end(code: number): void {
  process.exitCode = code;
  if (hasBusyThreads) process.stdout.write("", () => process.exit());
}
