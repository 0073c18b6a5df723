import { presentCondition } from "../../change/goal.ts";
import type { Prompt, Reply, SessionStart } from "../../clients/events.ts";
import { CONFIG } from "../../model/layout.ts";
import { plain } from "../../report/plain.ts";
import { launcherOf } from "../../system/launcher.ts";
import { DAMAGED } from "../../system/storage/store.ts";
import { unknownFields } from "../../system/storage/unknown-fields.ts";
import type { Context } from "../context.ts";
import { NOT_YET, notice } from "../reply.ts";
import { NO_ATTEMPTS } from "../session/attempts.ts";
import { snapshotPolicy } from "../session/policy-snapshot.ts";
import { prune } from "../session/prune.ts";
import {
  keepTurnOpen,
  newSession,
  parentSession,
  policyFilesOf,
  Session,
  saveSession,
  sessionRecord,
  sessionUnderWay,
  wasKeptOpen,
} from "../session/record.ts";
import { startNow } from "../session/start.ts";
import { strayConfigsIn } from "../session/stray-configs.ts";

const DAMAGE_NOTICE =
  "its record of this conversation was damaged, so checking starts afresh. " +
  "Run `notyet check` to see earlier changes.";

function troubles({ policyError }: Session, wasDamaged: boolean): string[] {
  const sentences = wasDamaged ? [DAMAGE_NOTICE] : [];
  if (policyError)
    sentences.push(
      plain(policyError),
      "Until then the last valid config, or the default one, applies.",
    );
  return sentences;
}

function briefing({ repo, store }: Context, session: Session): string {
  const config = policyFilesOf(session)[CONFIG] ?? "";
  const goal = presentCondition(store);
  return [
    "notyet checks your change each time you stop, and sends you back while it has new findings.",
    "- security: no hard-coded secrets, and no unchecked value in a sink " +
      "such as HTML, SQL, a shell, a path or eval.",
    /^architecture:/m.test(config) &&
      `- architecture: the structure and boundaries that ${CONFIG} declares.`,
    "- integrity: tests that you skip, remove or weaken, and checks that you loosen, " +
      "are reported to the user.",
    /^commands:/m.test(config) && `- commands: those in ${CONFIG} must pass.`,
    /^apps:/m.test(config) && "- runtime: the app must start and pass its flows.",
    goal && `The user has set a goal, and you are held until it is met: ${plain(goal)}.`,
    "Fix the cause of a finding; do not reword code to dodge it. " +
      `To check early: ${launcherOf(repo)} check --turn`,
  ]
    .filter(Boolean)
    .join("\n");
}

export async function onSessionStart(context: Context<SessionStart>): Promise<Reply> {
  const { event, repo, store } = context;
  const stored = store.read(sessionRecord(event.conversation), Session);
  let session = stored === DAMAGED ? undefined : stored;
  let strays: string[] = [];
  if (!session) {
    // Compaction comes in the middle of a turn, whose changes a new baseline would swallow.
    const isMidTurn = event.isMidTurn || stored === DAMAGED;
    session = isMidTurn
      ? sessionUnderWay(repo, store, event.conversation).session
      : newSession(event.conversation, await startNow(repo, store), false);
    saveSession(store, { ...session, isPrompted: !isMidTurn });
    prune(store);
    if (!isMidTurn) strays = await strayConfigsIn(repo, session);
  }
  return {
    ...notice([...troubles(session, false), ...strays.map(plain)]),
    tellAgent: briefing(context, session),
  };
}

/** Only the user's own prompt may renew the baseline, the policy and the count of attempts. */
function isUsersOwn({ client, event }: Context<Prompt>): boolean {
  const isRepeatedBlock = client.abilities.repeatsBlockAsPrompt && event.text.includes(NOT_YET);
  return event.isFromUser && !isRepeatedBlock;
}

export async function onPrompt(context: Context<Prompt>): Promise<Reply> {
  const { event, repo, store } = context;
  const id = event.conversation;
  if (!isUsersOwn(context)) {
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
        : newSession(id, await startNow(repo, store, previous), true);
    saveSession(store, { ...unknownFields(Session, known), ...session, isPrompted: true });
    return notice(troubles(session, stored === DAMAGED));
  } catch (error) {
    keepTurnOpen(store, id);
    throw error;
  }
}
