import { baselineReference, commitReference } from "../../change/baseline.ts";
import { historySince } from "../../change/history.ts";
import { workTreeChange } from "../../change/scopes.ts";
import { FILE_GATES, TURN_GATES } from "../../gates/index.ts";
import { type Content, textOf } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { filesHolding, isIgnored, resolveCommit } from "../../system/git/queries.ts";
import type { Context } from "../context.ts";
import type { Session } from "../session/record.ts";

const MOST_DONORS = 50;

/**
 * The new blocking findings of one file. Code that another file had at the baseline may be half way
 * through a move, so whether it is a second copy is left for the stop to say.
 */
export async function newFaults(
  context: Context,
  session: Session,
  path: string,
  content: Content,
  onlySecrets: boolean,
): Promise<Finding[]> {
  const { repo, store } = context;
  const { baseline } = session;
  const [{ runStaticGates }, { policyOf }] = await Promise.all([
    import("../../pipeline/static-gates.ts"),
    import("../session/policy.ts"),
  ]);
  const { policy } = await policyOf(session, true);
  // A test that leaves this file may arrive in another with the next edit, so integrity waits for
  // the stop.
  const options = { onlySecrets, gates: FILE_GATES, repo, isMidTurn: true };
  const inWorkTree = workTreeChange(repo, [path], [baselineReference(repo, store, baseline)]);
  const read = (other: string): Content => (other === path ? content : inWorkTree.read(other));
  const alone = { ...inWorkTree, read };
  const blocking = (findings: Finding[]): Finding[] =>
    findings.filter(({ severity }) => severity === "block");
  if (
    blocking((await runStaticGates(alone, policy, options)).findings).length === 0 ||
    isIgnored(repo, path)
  )
    return [];

  const { foreign } = historySince(repo, baseline, resolveCommit(repo, "HEAD"));
  const donors = (findings: Finding[]): string[] => {
    const snippets = findings.map(
      ({ span }) =>
        (textOf(content) ?? "").slice(span.start, span.end).split("\n")[0]?.trim() ?? "",
    );
    const commits = [baseline.commit ?? [], foreign].flat();
    const committed = commits.flatMap((commit) =>
      filesHolding(repo, commit, snippets.filter(Boolean)).slice(0, MOST_DONORS),
    );
    return [...committed, ...baseline.dirty.slice(0, MOST_DONORS).map((file) => file.path)];
  };
  const references = [
    ...alone.references,
    ...foreign.map((commit) => commitReference(repo, commit)),
  ];
  return blocking(
    (await runStaticGates({ ...alone, references, donors }, policy, options)).findings,
  );
}

/**
 * What a half-built module still lacks, and what this edit does to other files, waits for the stop.
 */
export async function newBreaches(
  { repo, store }: Context,
  session: Session,
  path: string,
): Promise<Finding[]> {
  const { policy } = await (await import("../session/policy.ts")).policyOf(session, true);
  if (!policy.config.architecture) return [];
  const [{ runStaticGates }, { turnOf }] = await Promise.all([
    import("../../pipeline/static-gates.ts"),
    import("./change.ts"),
  ]);
  const { findings } = await runStaticGates(
    { ...turnOf(repo, store, session).change, branches: [] },
    policy,
    {
      repo,
      gates: TURN_GATES,
      isMidTurn: true,
    },
  );
  return findings.filter(({ file, severity }) => file === path && severity === "block");
}
