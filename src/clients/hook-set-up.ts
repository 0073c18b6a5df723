import { causeOf } from "../model/failure.ts";
import { LAUNCHER } from "../model/layout.ts";
import type { Inspection, Read, SetUp } from "./contract.ts";
import { register, unregister } from "./hook-registration.ts";
import {
  type HookFormat,
  parseSettings,
  type Registration,
  registrations,
  secondsOf,
  settingsIfSound,
  weakening,
} from "./hook-settings.ts";

/** A client may start its hooks in any folder of the repository, and `sh` needs no execute bit. */
export const shellLineFor = (client: string): string =>
  `sh "$(git rev-parse --show-toplevel)/${LAUNCHER}" hook --client ${client}`;

export interface HookClient extends Pick<SetUp, "trustStep" | "sampleEvent"> {
  format: HookFormat;
  /** The files in which hooks may be registered or turned off. */
  files: string[];
  /** Such files outside the repository. */
  usersFiles?(): string[];
  /** The variable that the client fills with the repository's root. */
  rootVariable?: RegExp;
}

function works({ events }: HookFormat, { event, matcher, handler }: Registration): boolean {
  if ((handler.args && handler.args.at(-1) !== "hook") || handler.async) return false;
  if (!matcher || matcher === "*") return true;
  const tools = events[event]?.matcher?.split("|").slice(0, 2);
  return !!tools?.every((tool) => matcher.split("|").includes(tool));
}

function commandOf({ handler }: Registration, root: string, rootVariable = /$^/): string[] {
  const { command = "", bash, args } = handler;
  if (args) return [command, ...args].map((word) => word.replace(rootVariable, () => root));
  // The root is given as an argument, so that its name stays text.
  return ["sh", "-c", (bash ?? command).replace(rootVariable, () => "$0"), root];
}

function inspect(
  { format, files, usersFiles, rootVariable }: HookClient,
  root: string,
  read: Read,
): Inspection {
  const found: Registration[] = [];
  const problems: string[] = [];
  for (const path of [...files, ...(usersFiles?.() ?? [])]) {
    try {
      const settings = parseSettings(format, path, read(path));
      if (format.offSwitch(settings)) problems.push(`${path} sets ${format.offSwitch(settings)}.`);
      found.push(...registrations(settings));
    } catch (error) {
      problems.push(`${causeOf(error)}; the client drops every hook in such a file.`);
    }
  }
  const events = Object.keys(format.events);
  const missing = events.filter(
    (event) => !found.some((one) => one.event === event && works(format, one)),
  );
  if (missing.length > 0)
    problems.push(
      `No working hook is registered for ${missing.join(", ")}.`,
      "Remove any altered entry and run `notyet init`.",
    );
  const stop = found.findLast(({ event }) => event === format.stopEvent);
  const summary = `hooks are registered for all ${events.length} events`;
  return { problems, summary, command: stop && commandOf(stop, root, rootVariable) };
}

/** The set-up of a client that lists its hooks in JSON. */
export function setUpOf(client: HookClient): SetUp {
  const { format, files, trustStep, sampleEvent } = client;
  const stopsIn = (read: Read): Registration[] =>
    files
      .flatMap((path) => registrations(settingsIfSound(format, read(path))))
      .filter(({ event }) => event === format.stopEvent);
  return {
    register: (...given) => register(format, ...given),
    unregister: (...given) => unregister(format, ...given),
    isRegistered: (read) => stopsIn(read).length > 0,
    weakening: (_, before, after) => weakening(format, before, after),
    stopTimeout(read) {
      const [stop] = stopsIn(read);
      return stop ? secondsOf(format, stop) : (format.events[format.stopEvent]?.timeout ?? 0);
    },
    inspect: (root, read) => inspect(client, root, read),
    trustStep,
    sampleEvent,
  };
}
