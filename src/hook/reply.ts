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

export interface Output {
  stdout: string;
  stderr: string;
  exitCode: 0 | 2;
}

export function notice(sentences: string[]): Reply {
  return sentences.length > 0 ? { tellUser: `notyet: ${sentences.join(" ")}` } : {};
}

/** A block goes out three ways at once, since the client loses each one alone in some situation. */
export function encode(
  eventName: string | undefined,
  { block, tellUser, tellAgent }: Reply,
): Output {
  const denial =
    eventName === "PreToolUse" && block
      ? { permissionDecision: "deny", permissionDecisionReason: block }
      : undefined;
  const specific = denial ?? (tellAgent ? { additionalContext: tellAgent } : undefined);
  const json = JSON.stringify({
    ...(block ? { decision: "block", reason: block } : {}),
    systemMessage: tellUser,
    hookSpecificOutput: specific && { hookEventName: eventName, ...specific },
  });
  return {
    stdout: json === "{}" ? "" : `${json}\n`,
    stderr: block ? `${block}\n` : "",
    exitCode: block ? 2 : 0,
  };
}
