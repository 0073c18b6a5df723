import type { Output } from "../contract.ts";
import { editOf } from "../edits.ts";
import type { EventKind, FileEdit, HookEvent, Reply } from "../events.ts";
import { type Payload, parsePayload } from "./payload.ts";

function filesOf({ tool_input: input }: Payload): FileEdit[] {
  const replacements = (input?.edits ?? [input]).map((one) => ({
    old: one?.old_string,
    fresh: one?.new_string,
    isEverywhere: one?.replace_all,
  }));
  return editOf(input?.file_path, input?.content, replacements);
}

function translate(payload: Payload): HookEvent {
  const name = payload.hook_event_name;
  const common = { conversation: payload.session_id, cwd: payload.cwd };
  const isPlanning = payload.permission_mode === "plan";
  switch (name) {
    case "SessionStart":
      return { ...common, kind: "session-start", isMidTurn: payload.source === "compact" };
    case "UserPromptSubmit": {
      const text = payload.prompt ?? "";
      const isFromUser = !text.trimStart().startsWith("<task-notification>");
      return { ...common, kind: "prompt", text, isFromUser };
    }
    case "PreToolUse":
      return { ...common, kind: "before-edit", files: filesOf(payload), isPlanning };
    case "PostToolUse":
      return { ...common, kind: "after-edit", files: filesOf(payload), isPlanning };
    case "Stop":
    case "SubagentStop":
      return {
        ...common,
        kind: name === "Stop" ? "stop" : "subagent-stop",
        isPlanning,
        isFirstOfTurn: payload.stop_hook_active === false,
        lastMessage: payload.last_assistant_message ?? "",
        hasRunningSubagent: (payload.background_tasks ?? []).some(
          ({ type, status }) => type === "subagent" && status === "running",
        ),
        isHousekeeping: name === "SubagentStop" && !payload.agent_type,
      };
    case "ConfigChange": {
      const file = payload.source?.endsWith("_settings") ? payload.file_path : undefined;
      return { ...common, kind: "settings-change", file: file ?? undefined };
    }
  }
}

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  const payload = parsePayload(input);
  return payload && translate(payload);
}

function specificOutput({ block, tellAgent }: Reply, kind?: EventKind): object | undefined {
  if (kind === "before-edit" && block)
    return {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: block,
    };
  if (kind === "session-start" && tellAgent)
    return { hookEventName: "SessionStart", additionalContext: tellAgent };
  return undefined;
}

/** A block goes out three ways at once, since the client loses each one alone in some situation. */
export function outputOf(reply: Reply, kind: EventKind | undefined): Output {
  const { block, tellUser } = reply;
  const json = JSON.stringify({
    ...(block ? { decision: "block", reason: block } : {}),
    systemMessage: tellUser,
    hookSpecificOutput: specificOutput(reply, kind),
  });
  return {
    stdout: json === "{}" ? "" : `${json}\n`,
    stderr: block ? `${block}\n` : "",
    exitCode: block ? 2 : 0,
  };
}
