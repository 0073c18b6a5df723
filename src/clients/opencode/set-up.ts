import { opencodePlugin } from "../../../generated/opencode-plugin.ts";
import { Failure } from "../../model/failure.ts";
import { LAUNCHER } from "../../model/layout.ts";
import type { SetUp } from "../contract.ts";

const PLUGIN = ".opencode/plugins/notyet.js";

const isOurs = (text = ""): boolean => text.includes("Starts notyet for OpenCode");

/** A formatter of the project may lay the file out anew. */
const codeOf = (text = ""): string => text.replace(/[\s;,]/g, "").replaceAll("'", '"');

export const setUp: SetUp = {
  register(path, text) {
    if (text && !isOurs(text))
      throw new Failure("settings", `${path} is not notyet's own; rename it`);
    return codeOf(text) === codeOf(opencodePlugin) ? text : opencodePlugin;
  },
  unregister: (_, text) => (isOurs(text) ? undefined : text),
  isRegistered: (read) => isOurs(read(PLUGIN)),
  weakening(_, before, after) {
    const isSound = [before, opencodePlugin].some((text) => codeOf(text) === codeOf(after));
    return isOurs(before) && !isSound
      ? "removes or alters notyet's plugin for OpenCode"
      : undefined;
  },
  stopTimeout: () => 600,
  inspect(root, read) {
    const isWhole = codeOf(read(PLUGIN)) === codeOf(opencodePlugin);
    return {
      problems: isWhole ? [] : [`${PLUGIN} is altered or outdated. Run \`notyet init\`.`],
      summary: "the plugin is in place",
      command: ["sh", `${root}/${LAUNCHER}`, "hook", "--client", "opencode"],
    };
  },
  trustStep:
    "use its terminal interface or its server, since `opencode run` exits before it can be held",
  sampleEvent: (event, directory) => ({ event, session: "doctor", directory }),
};
