import { ANONYMOUS } from "../../../config/flows.ts";
import type { Stage } from "../flows/stage.ts";
import { NOBODY, User } from "../flows/user.ts";
import { isSamePlace } from "./addresses.ts";
import { ask, getOf, look } from "./asking.ts";
import {
  contentOf,
  type Got,
  isHtml,
  isSuccess,
  MUCH,
  NEARLY_ALL,
  shareIn,
  turnsAway,
} from "./content.ts";
import type { Entry } from "./history.ts";

const TOO_MANY_REQUESTS = 429;
const MISSING = [404, 410];

export interface Reply {
  answer: Entry["answer"] | "failed";
  status: number;
  /** All of the user's content was in it. */
  isWhole?: boolean;
}

/** Undefined where the answer says nothing about access. */
function judged(own: Got, got: Got): Reply | undefined {
  const { status } = got;
  if (status === TOO_MANY_REQUESTS) return undefined;
  if (status >= 500) return { answer: "failed", status };
  if (!isSuccess(got) || !isSamePlace(got.url, own.url)) return { answer: "refused", status };
  const [owners, theirs] = [contentOf(own), contentOf(got)];
  const share = shareIn(owners.main.length > 0 ? owners.main : owners.all, theirs);
  // A "Sign in to comment" beside the content is no refusal.
  if (share >= NEARLY_ALL) return { answer: "served", status, isWhole: share === 1 };
  if (turnsAway(theirs, owners)) return { answer: "refused", status };
  // An empty list, or a download, whose bytes the browser does not hand over.
  const isAlike = owners.all.length === 0 && !isHtml(own) && own.type === got.type;
  if (share >= MUCH || shareIn(owners.records, theirs) >= NEARLY_ALL || isAlike)
    return { answer: "served", status };
  return theirs.all.length > 0 || !isHtml(got) ? { answer: "other", status } : undefined;
}

const nobody = (stage: Stage): User => new User(ANONYMOUS, NOBODY, stage);

export function requestAsNobody(url: string, accept: string, stage: Stage): Promise<Got> {
  const timeout = Math.min(stage.openMs, stage.planned.app.stepTimeout * 2000);
  return ask({ ...getOf(url, stage, `${accept}, */*;q=0.8`), timeout }, nobody(stage), stage);
}

/** A record that a later step removed is missing for everybody, which is no refusal. */
async function isGone(url: string, name: string, stage: Stage): Promise<boolean> {
  const { credentials } = await stage.logins.signIn(name);
  const { status } = await ask(getOf(url, stage), new User(name, credentials, stage), stage);
  return MISSING.includes(status);
}

/**
 * Tries what a user got as nobody. `mayLook` is asked when only a browser can tell, as for a page
 * whose markup is the same for everybody.
 */
export async function tryAsNobody(
  { got: own, user }: { got: Got; user: string },
  mayLook: (() => boolean) | undefined,
  stage: Stage,
): Promise<Reply | undefined> {
  const got = await requestAsNobody(own.url, own.type.split(";")[0] || "*/*", stage);
  if (MISSING.includes(got.status) && (await isGone(own.url, user, stage))) return undefined;
  const reply = judged(own, got);
  const isFilledByScript = isSuccess(got) && isHtml(got) && /<script\b/i.test(got.text);
  if (!mayLook || !isFilledByScript) return reply;
  if (!mayLook()) return undefined;
  return judged(own, await look(own.url, nobody(stage), stage, { onlyReads: true }));
}
