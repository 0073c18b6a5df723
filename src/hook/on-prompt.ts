import { takeBaseline } from "../change/baseline.ts";
import { presentCondition } from "../change/goal.ts";
import { CONFIG } from "../model/layout.ts";
import { plain } from "../report/plain.ts";
import { launcherOf } from "../system/launcher.ts";
import { DAMAGED } from "../system/storage/store.ts";
import { unknownFields } from "../system/storage/unknown-fields.ts";
import { NO_ATTEMPTS } from "./attempts.ts";
import type { Context } from "./context.ts";
import { snapshotPolicy } from "./policy-snapshot.ts";
import { prune } from "./prune.ts";
import { notice, type Reply } from "./reply.ts";
import {
  keepTurnOpen,
  newSession,
  parentSession,
  policyFilesOf,
  Session,
  type Start,
  saveSession,
  sessionRecord,
  sessionUnderWay,
  wasKeptOpen,
} from "./session.ts";

const DAMAGE_NOTICE =
  "its record of this conversation was damaged, so checking starts afresh. Run `notyet check` to see earlier changes.";

export async function startNow(
  { repo, store }: Pick<Context, "repo" | "store">,
  previous?: Start,
): Promise<Start> {
  return {
    ...(await snapshotPolicy(repo, previous)),
    baseline: takeBaseline(repo, store, previous?.baseline),
    goal: presentCondition(store),
  };
}

function troubles(session: Session, wasDamaged: boolean): string[] {
  const policy = session.policyError
    ? [
        `${plain(session.policyError)} Until then the last valid config, or the default one, applies.`,
      ]
    : [];
  return [...(wasDamaged ? [DAMAGE_NOTICE] : []), ...policy];
}

function briefing({ repo, store }: Context, session: Session): string {
  const config = policyFilesOf(session)[CONFIG] ?? "";
  const goal = presentCondition(store);
  return [
    "notyet checks your change each time you stop, and sends you back while it has new findings.",
    "- security: no hard-coded secrets, and no unchecked value in a sink such as HTML, SQL, a shell, a path or eval.",
    /^architecture:/m.test(config) &&
      `- architecture: the structure and boundaries that ${CONFIG} declares.`,
    "- integrity: tests that you skip, remove or weaken, and checks that you loosen, are reported to the user.",
    /^commands:/m.test(config) && `- commands: those in ${CONFIG} must pass.`,
    /^apps:/m.test(config) && "- runtime: the app must start and pass its flows.",
    goal && `The user has set a goal, and you are held until it is met: ${plain(goal)}.`,
    `Fix the cause of a finding; do not reword code to dodge it. To check early: ${launcherOf(repo)} check --turn`,
  ]
    .filter(Boolean)
    .join("\n");
}

export async function onSessionStart(context: Context): Promise<Reply> {
  const { event, repo, store } = context;
  const stored = store.read(sessionRecord(event.session_id), Session);
  let session = stored === DAMAGED ? undefined : stored;
  if (!session) {
    // Compaction comes in the middle of a turn, whose changes a new baseline would swallow.
    const isMidTurn = event.source === "compact" || stored === DAMAGED;
    session = isMidTurn
      ? sessionUnderWay(repo, store, event.session_id).session
      : newSession(event.session_id, await startNow(context), false);
    saveSession(store, { ...session, isPrompted: !isMidTurn });
    prune(store);
  }
  return { ...notice(troubles(session, false)), tellAgent: briefing(context, session) };
}

export async function onPrompt(context: Context): Promise<Reply> {
  const { event, repo, store } = context;
  const id = event.session_id;
  if (event.prompt?.trimStart().startsWith("<task-notification>")) {
    saveSession(store, { ...sessionUnderWay(repo, store, id).session, turnIsOpen: true });
    return {};
  }
  const stored = store.read(sessionRecord(id), Session);
  const known = stored === DAMAGED ? undefined : stored;
  // The agent may have entered this worktree in a turn that was then interrupted.
  const goesOn = wasKeptOpen(store, id) || (!stored && parentSession(repo, id)?.turnIsOpen);
  const previous = known ?? (goesOn ? sessionUnderWay(repo, store, id).session : undefined);
  try {
    const session =
      previous && (previous.turnIsOpen || goesOn)
        ? {
            ...previous,
            ...(await snapshotPolicy(repo, previous)),
            turnIsOpen: true,
            attempts: NO_ATTEMPTS,
          }
        : newSession(id, await startNow(context, previous), true);
    saveSession(store, { ...unknownFields(Session, known), ...session, isPrompted: true });
    return notice(troubles(session, stored === DAMAGED));
  } catch (error) {
    keepTurnOpen(store, id);
    throw error;
  }
}
