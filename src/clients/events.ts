interface Common {
  /** The same through a whole conversation, also after it is resumed or compacted. */
  conversation: string;
  /** Where the agent stands, which may be another worktree than the one that it started in. */
  cwd: string;
}

export interface SessionStart extends Common {
  kind: "session-start";
  /** The client starts afresh within a turn, as it does after compacting. */
  isMidTurn: boolean;
}

export interface Prompt extends Common {
  kind: "prompt";
  text: string;
  /** False for what the client itself sends as a prompt, such as a subagent's result. */
  isFromUser: boolean;
}

export interface FileEdit {
  /** Absolute, or from `cwd`. */
  path: string;
  /** Where the outcome is in doubt, it holds all the text that the edit may add. */
  textAfter(before: string): string;
}

export interface Edit extends Common {
  kind: "before-edit" | "after-edit";
  files: FileEdit[];
  /** The agent may only plan, so it could mend nothing. */
  isPlanning: boolean;
}

export interface Stop extends Common {
  kind: "stop" | "subagent-stop";
  isPlanning: boolean;
  /** False also where the client does not say. */
  isFirstOfTurn: boolean;
  /** Empty where the client does not say. */
  lastMessage: string;
  hasRunningSubagent: boolean;
  /** What stops is a job of the client's own, such as compaction. */
  isHousekeeping: boolean;
}

export interface SettingsChange extends Common {
  kind: "settings-change";
  /** Unset when what changed is no file of hook settings. */
  file: string | undefined;
}

/** What happened in a conversation, in no client's words. */
export type HookEvent = SessionStart | Prompt | Edit | Stop | SettingsChange;
export type EventKind = HookEvent["kind"];

/** What a hook has to say. With nothing set, it passes in silence. */
export interface Reply {
  /** Holds the agent, which reads this. */
  block?: string;
  /** Shown to the user; the model never sees it. */
  tellUser?: string;
  /**
   * Added to the model's context. Only for the start of a session: on a stop it would prolong the
   * turn.
   */
  tellAgent?: string;
}
