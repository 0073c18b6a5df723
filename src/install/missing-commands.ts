import * as v from "valibot";
import { parseConfig } from "../config/policy.ts";
import type { Config } from "../config/schema.ts";
import { textBehind } from "../gates/unrun-tests/command-text.ts";
import { testsRunBy, unrunTestsOf } from "../gates/unrun-tests/index.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import { listed } from "../report/notice.ts";
import { plain } from "../report/plain.ts";
import { holdsSecret } from "../secrets/given.ts";
import { blobsAt, commitsTouching, readBlobs } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { decode } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { withCommands } from "./commands-edit.ts";
import { type FoundCommand, findCommands } from "./find-commands.ts";
import { bytesAt, type Step, writing } from "./plan.ts";

/** Every command that `init` has seen in the config. */
const SEEN_RECORD = "seen-commands.json";

const keyOf = ({ run, cwd = "." }: { run: string; cwd?: string }): string => `${cwd} ${run}`;

/** Undefined for a config that is not valid, which `init` and `doctor` report by themselves. */
export function configIn(bytes: Uint8Array | undefined): Config | undefined {
  try {
    return parseConfig(bytes && decode(bytes));
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

const keysIn = (bytes: Uint8Array | undefined): string[] =>
  Object.values(configIn(bytes)?.commands ?? {}).map(keyOf);

const seenBy = (store: Store): string[] =>
  store.readIfSound(SEEN_RECORD, v.array(v.string())) ?? [];

export function rememberCommands(repo: Repo, store: Store): void {
  const keys = new Set([...seenBy(store), ...keysIn(bytesAt(repo, CONFIG))]);
  if (keys.size > 0) store.writeIfAble(SEEN_RECORD, [...keys], [...keys].some(holdsSecret));
}

/** A command that was in the config once, or stands in a comment, is out on purpose. */
function removalsFrom(repo: Repo, config: string): (command: FoundCommand) => boolean {
  const blobs = commitsTouching(repo, CONFIG).flatMap((commit) => [
    ...blobsAt(repo, commit, [CONFIG]).values(),
  ]);
  const committed = [...readBlobs(repo, blobs).values()].flatMap(keysIn);
  const earlier = new Set([...seenBy(new Store(repo.gitDir)), ...committed]);
  const comments = config.split("\n").filter((line) => line.trimStart().startsWith("#"));
  return ({ settings }) =>
    earlier.has(keyOf(settings)) || comments.some((line) => line.includes(`: ${settings.run}`));
}

function missingFrom(repo: Repo, config: Config): FoundCommand[] {
  const unrun = unrunTestsOf(repo, config);
  const own = Object.entries(config.commands).map(([name, command]) => ({
    ...command,
    name,
    text: textBehind(repo, command),
  }));
  return findCommands(repo).commands.filter(({ name, kind, settings }) => {
    const command = { cwd: ".", ...settings };
    if (own.some((one) => keyOf(one) === keyOf(command))) return false;
    if (kind === "test") return unrun.some(testsRunBy(repo, name, command));
    const work = textBehind(repo, command).split("\n").at(-1) ?? "";
    return !own.some(
      (one) =>
        one.name === name ||
        ([".", command.cwd].includes(one.cwd) &&
          (`${one.name} ${one.text}`.includes(kind) || (work !== "" && one.text.includes(work)))),
    );
  });
}

/** The step for a config that the user has edited: it gains the commands that it lacks. */
export function addingCommands(repo: Repo, kept: Step): Step {
  const bytes = bytesAt(repo, CONFIG);
  const config = configIn(bytes);
  const missing = config ? missingFrom(repo, config) : [];
  if (!bytes || !config || missing.length === 0) return kept;
  const wasRemoved = removalsFrom(repo, decode(bytes));
  const taken = new Set(Object.keys(config.commands));
  const wanted = missing
    .filter((command) => !wasRemoved(command))
    .map((command) => {
      const name = taken.has(command.name) ? command.longName : command.name;
      taken.add(name);
      return { ...command, name };
    });
  const edited = wanted.length > 0 ? withCommands(bytes, wanted) : undefined;
  const isAdded = edited && keysIn(edited).length === keysIn(bytes).length + wanted.length;
  const told = (label: string, commands: FoundCommand[]): string[] =>
    listed(
      label,
      commands.map(({ settings: { run, cwd } }) => plain(`\`${run}\`${cwd ? ` in ${cwd}` : ""}`)),
    );
  const notes = [
    ...told(isAdded ? "Added to your config" : "Could not be added to your config", wanted),
    ...told("Not added again, since you took it out", missing.filter(wasRemoved)),
  ];
  return { ...(isAdded ? writing(repo, CONFIG, edited) : kept), notes };
}
