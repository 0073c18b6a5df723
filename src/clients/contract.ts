import type { EventKind, HookEvent, Reply } from "./events.ts";

type Environment = Record<string, string | undefined>;

/** An agent's program. Every run loads every declaration, so the larger parts load on demand. */
export interface Client {
  name: string;
  /** The seconds that it gives the hook at a stop. */
  stopTimeout: number;
  abilities: Abilities;
  /** Its files of hook settings, from the repository's root. Only `shared` is committed. */
  settingsFiles: { shared: string; local?: string };
  /** How an edit of such a file weakens notyet, in words; undefined when it does not. */
  weakening(before: string | undefined, after: string | undefined): string | undefined;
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
  /** The command that a stop runs, without `hook` and what follows it. */
  program: string[] | undefined;
}

/** What `init`, `uninstall` and `doctor` need. Other people's settings stay as they are. */
export interface SetUp {
  /** How a registered command names a file of the repository. */
  inProject(path: string): string;
  /** `isForced` replaces the command of an entry that is there already. */
  register(path: string, text: string, program: string[], isForced: boolean): string;
  /** Undefined when nothing is left that needs the file. */
  unregister(path: string, text: string): string | undefined;
  /** `read` takes a path that is absolute, or from `root`. */
  inspect(root: string, read: (path: string) => string | undefined): Inspection;
  /** How the client would call the hook, for `doctor` to play a turn. */
  sampleCall(kind: "prompt" | "stop", cwd: string): { args: string[]; input: string };
  isBlock(output: { status: number | null; stdout: string }): boolean;
}
