import * as v from "valibot";
import type { Output } from "../contract.ts";
import { editOf, editsOfPatch } from "../edits.ts";
import type { HookEvent, Reply } from "../events.ts";
import { answering, Name, PLAIN_STOP, parsed, Text } from "../payloads.ts";

/** What notyet's own plugin sends. */
const Payload = v.object({
  event: v.picklist(["session-start", "prompt", "before-edit", "after-edit", "stop"]),
  session: Name,
  directory: Name,
  agent: Text,
  text: v.optional(v.string(), ""),
  isSynthetic: v.optional(v.boolean()),
  wasBlocked: v.optional(v.boolean()),
  args: v.optional(
    v.object({
      filePath: Text,
      content: Text,
      oldString: Text,
      newString: Text,
      replaceAll: v.optional(v.boolean()),
      patchText: Text,
    }),
    {},
  ),
});

export function eventOf(input: Record<string, unknown>): HookEvent | undefined {
  if (!v.is(Payload.entries.event, input.event)) return undefined;
  const { event: kind, text, args, ...payload } = parsed(Payload, input.event, input);
  const common = { conversation: payload.session, cwd: payload.directory };
  const isPlanning = payload.agent === "plan";
  if (kind === "session-start") return { ...common, kind, isMidTurn: false };
  if (kind === "prompt") return { ...common, kind, text, isFromUser: !payload.isSynthetic };
  if (kind === "stop")
    return {
      ...common,
      ...PLAIN_STOP,
      isPlanning,
      lastMessage: text,
      isFirstOfTurn: !payload.wasBlocked,
    };
  const replacement = { old: args.oldString, fresh: args.newString, isEverywhere: args.replaceAll };
  const files = [
    ...editOf(args.filePath, args.content, [replacement]),
    ...editsOfPatch(args.patchText ?? ""),
  ];
  return { ...common, kind, isPlanning, files };
}

/** `systemMessage` is also what the launcher says where it finds no program. */
export const outputOf = ({ block, tellUser, tellAgent }: Reply): Output =>
  answering({ reason: block, systemMessage: tellUser, context: tellAgent });
