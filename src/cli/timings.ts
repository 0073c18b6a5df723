import { plain } from "../report/plain.ts";
import { colors } from "./output.ts";

/** A wait beyond this at every stop gets a gate turned off. */
const SLOW_SECONDS = 60;

export interface Timing {
  /** Its place in the config, as in commands.test. */
  key: string;
  seconds: number;
}

export function timingLines({ key, seconds }: Timing): string[] {
  const took = `${plain(key)} took ${seconds.toFixed(1)} s.`;
  if (seconds <= SLOW_SECONDS) return [took];
  const faster = key.startsWith("commands.")
    ? "run it on the changed files with {files}"
    : "give it a faster `build` or `start`";
  const advice = `Narrow its \`when\`, ${faster}, or leave it to CI.`;
  return [took, `  ${colors.yellow("That is too slow for a stop")}, which waits for it. ${advice}`];
}
