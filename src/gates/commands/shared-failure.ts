import * as v from "valibot";
import { digest } from "../../system/digest.ts";
import type { Store } from "../../system/storage/store.ts";
import type { Ran } from "../run-script.ts";
import type { Job } from "./job.ts";

const Shared = v.object({
  at: v.number(),
  inputs: v.string(),
  ran: v.object({
    is: v.literal("failed"),
    how: v.string(),
    signature: v.array(v.string()),
    count: v.number(),
    detail: v.string(),
  }),
});

const recordOf = ({ name, command }: Job): string =>
  `runs/failure-${digest(JSON.stringify([name, command]))}.json`;

/** Keeps a failure for the runs that wait for the lock. A pass reaches them through the history. */
export function shareFailure(store: Store, job: Job, inputs: string, ran: Ran): void {
  store.writeIfAble(recordOf(job), { at: Date.now(), inputs, ran });
}

/** An earlier failure is tried again, since what caused it may lie outside the files. */
export function failureSince(
  store: Store,
  job: Job,
  inputs: string,
  time: number,
): Ran | undefined {
  const shared = store.readIfSound(recordOf(job), Shared);
  return shared?.inputs === inputs && shared.at > time ? shared.ran : undefined;
}
