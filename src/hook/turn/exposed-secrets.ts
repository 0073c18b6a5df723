import * as v from "valibot";
import { commitReference } from "../../change/baseline.ts";
import { committedChange } from "../../change/scopes.ts";
import { readEntry } from "../../change/work-tree.ts";
import type { Policy } from "../../config/policy.ts";
import { scanSecrets } from "../../gates/security/secrets.ts";
import { type Content, textOf } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { Lines } from "../../model/lines.ts";
import type { Verdict } from "../../model/verdict.ts";
import { runStaticGates } from "../../pipeline/static-gates.ts";
import { listed } from "../../report/notice.ts";
import { plain } from "../../report/plain.ts";
import { commitsTouching } from "../../system/git/queries.ts";
import type { Context } from "../context.ts";
import { type Session, SIGHTINGS } from "../session/record.ts";
import type { Turn } from "./change.ts";

/** A secret that the agent wrote. Only its digest is kept. */
const Sighting = v.object({
  code: v.string(),
  label: v.string(),
  file: v.string(),
  /** Unset once a turn has ended with the secret in place: then any conversation may see it go. */
  conversation: v.optional(v.string()),
  commit: v.optional(v.string()),
  /** The write was refused, so the secret is only in the conversation. */
  refused: v.optional(v.boolean()),
});
type Sighting = v.InferOutput<typeof Sighting>;

const recordOf = (code: string): string => `${SIGHTINGS}/${code}.json`;

export function noteSecrets(
  { store, event }: Context,
  findings: Finding[],
  how: Pick<Sighting, "commit" | "refused"> = {},
): void {
  for (const { secret, identity, file } of findings) {
    const known = secret && store.readIfSound(recordOf(identity.code), Sighting);
    if (!secret || (known && how.refused)) continue;
    const sighting = {
      code: identity.code,
      label: secret.label,
      file,
      conversation: event.conversation,
      commit: known?.commit,
      ...how,
    };
    store.write(recordOf(identity.code), sighting);
  }
}

/**
 * A secret can be written, committed and removed between two hooks. Only the turn's commits show it
 * then.
 */
export async function noteCommittedSecrets(
  context: Context,
  session: Session,
  turn: Turn,
  policy: Policy,
): Promise<string[]> {
  const { repo } = context;
  const fresh = turn.history.own.filter(
    ({ commit, isDerived }) => !isDerived && !session.searchedCommits.includes(commit),
  );
  for (const { commit, parents } of fresh.toReversed()) {
    const references = [
      ...turn.change.references,
      ...parents.map((parent) => commitReference(repo, parent)),
    ];
    const verdict = await runStaticGates(
      committedChange(repo, parents[0] ?? null, commit, references),
      policy,
      { onlySecrets: true },
    );
    noteSecrets(context, verdict.findings, { commit });
  }
  return [...session.searchedCommits, ...fresh.map(({ commit }) => commit)];
}

function holds({ code, file }: Sighting, content: Content | undefined): boolean {
  const text = textOf(content) ?? "";
  return scanSecrets({ path: file, text, lines: new Lines(text) }).some(
    ({ identity }) => identity.code === code,
  );
}

function fateOf({ repo }: Context, sighting: Sighting): string {
  const { file } = sighting;
  if (sighting.refused)
    return "the write was refused and it reached no commit, but it stands in the conversation";
  const commit =
    sighting.commit ??
    commitsTouching(repo, file).find((one) =>
      holds(sighting, commitReference(repo, one)([file]).get(file)),
    );
  return commit
    ? `it reached commit ${commit.slice(0, 10)} and stays in git's history`
    : "it did not reach a commit";
}

/**
 * At the end of a turn: the sentence that asks the user to rotate each secret that has come and
 * gone.
 */
export function rotationNotice(context: Context, verdict: Verdict): string[] {
  const { repo, store, event } = context;
  const among = (findings: Finding[], { code }: Sighting): boolean =>
    findings.some(({ identity }) => identity.code === code);
  const gone: string[] = [];
  for (const { name } of store.list(SIGHTINGS)) {
    const sighting = store.readIfSound(name, Sighting);
    if (sighting?.conversation && sighting.conversation !== event.conversation) continue;
    const isWaived = !sighting || among(verdict.waived, sighting);
    if (
      !isWaived &&
      (among([...verdict.findings, ...verdict.handedOver], sighting) ||
        holds(sighting, readEntry(repo, sighting.file).content()))
    ) {
      if (sighting.conversation) store.write(name, { ...sighting, conversation: undefined });
      continue;
    }
    if (!isWaived) {
      const secret = `the ${sighting.label} that the agent put in ${plain(sighting.file)}`;
      gone.push(`${secret} (${fateOf(context, sighting)})`);
    }
    store.remove(name);
  }
  return listed("Removed, but exposed, so rotate", gone);
}
