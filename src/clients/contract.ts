import type { EventKind, HookEvent, Reply } from "./events.ts";

type Environment = Record<string, string | undefined>;

/** An agent's program. Every run loads every declaration, so the larger parts load on demand. */
export interface Client {
  name: string;
  /** What people call it. */
  title: string;
  abilities: Abilities;
  /**
   * Its files of hook settings, from the repository's root. Only `shared` is committed, and
   * `switches` can only turn hooks off.
   */
  settingsFiles: { shared: string; local?: string; switches?: string[] };
  /** The files and folders that show that a repository is used with it. */
  signs: string[];
  /** Where it finds skills, and the file from which it takes a project's instructions. */
  reads: { skills: string; instructions?: string };
  /** For a client that reads Claude Code's settings too: whether a payload is its own. */
  isSenderOf?(payload: Record<string, unknown>): boolean;
  /** True for a variable that the project's commands must not inherit. */
  isPrivateVariable(name: string): boolean;
  /** Whether its agent started the process that has this environment. */
  isAgentShell(env: Environment): boolean;
  conversationOfShell(env: Environment): string | undefined;
  protocol(): Promise<Protocol>;
  setUp(): Promise<SetUp>;
}

export interface Abilities {
  /** A block before an edit keeps it from being made. */
  refusesEdits: boolean;
  /** A block after an edit reaches the agent. */
  relaysEditFeedback: boolean;
  /** The reason of a blocked stop comes back as a prompt that looks like the user's. */
  repeatsBlockAsPrompt: boolean;
  /** The most blocks in a row after which it still asks the hook. Past them it ends a turn unasked. */
  mostBlocks?: number;
}

export interface Output {
  stdout: string;
  stderr: string;
  exitCode: number;
}

export interface Protocol {
  /** Undefined for an event that notyet does not handle. Throws a `Failure` for a malformed one. */
  eventOf(payload: Record<string, unknown>): HookEvent | undefined;
  /** `kind` is unset when the input was no event. */
  outputOf(reply: Reply, kind: EventKind | undefined): Output;
}

export interface Inspection {
  /** Sentences, each with its remedy. */
  problems: string[];
  /** What to say when there is no problem. */
  summary: string;
  /** All that a stop runs. */
  command: string[] | undefined;
}

/** The text of a file, by a path that is absolute or from the repository's root. */
export type Read = (path: string) => string | undefined;

/** All that concerns a client's settings. Other people's entries stay as they are. */
export interface SetUp {
  /** `isForced` replaces the command of an entry that is there already. */
  register(path: string, text: string, program: string[], isForced: boolean): string;
  /** Undefined when nothing is left that needs the file. */
  unregister(path: string, text: string): string | undefined;
  isRegistered(read: Read): boolean;
  /** How an edit of a settings file weakens notyet, in words; undefined when it does not. */
  weakening(
    path: string,
    before: string | undefined,
    after: string | undefined,
  ): string | undefined;
  /** The seconds that the client gives the hook at a stop. */
  stopTimeout(read: Read): number;
  inspect(root: string, read: Read): Inspection;
  /** What the user must still do before the client runs the hooks. */
  trustStep?: string;
  /** What the client would send, for `doctor` to play a turn. */
  sampleEvent(kind: "prompt" | "stop", cwd: string): object;
}
