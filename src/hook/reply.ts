import type { Reply } from "../clients/events.ts";

/** How the reason of every blocked stop begins. */
export const NOT_YET = "notyet: not yet.";

export function notice(sentences: string[]): Reply {
  return sentences.length > 0 ? { tellUser: `notyet: ${sentences.join(" ")}` } : {};
}
