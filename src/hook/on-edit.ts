import { resolve } from "node:path";
import { recordWrite } from "../change/authorship.ts";
import { baselineReference, commitReference } from "../change/baseline.ts";
import { historySince } from "../change/history.ts";
import { workTreeChange } from "../change/scopes.ts";
import { readEntry } from "../change/work-tree.ts";
import { type Content, textOf } from "../model/change.ts";
import type { Finding } from "../model/finding.ts";
import { belongsToProject } from "../model/layout.ts";
import { feedback } from "../report/feedback.ts";
import { count, plain } from "../report/plain.ts";
import { findSecrets } from "../secrets/find.ts";
import { filesHolding, isIgnored, resolveCommit } from "../system/git/queries.ts";
import { pathInRepo } from "../system/git/repo.ts";
import { launcherOf } from "../system/launcher.ts";
import { contentOfText } from "../system/storage/files.ts";
import type { Context } from "./context.ts";
import type { HookEvent } from "./event.ts";
import type { Reply } from "./reply.ts";
import { type Session, saveSession, sessionUnderWay } from "./session.ts";

const MOST_DONORS = 50;

/**
 * The edited file, if it is the project's. Whether git ignores it is asked only once it has a
 * finding.
 */
function editedPath({ event, repo }: Context): string | undefined {
  const given = event.tool_input?.file_path;
  const path = given ? pathInRepo(repo, resolve(event.cwd, given)) : undefined;
  return path && belongsToProject(path) && !path.startsWith(".git/") ? path : undefined;
}

/**
 * The new blocking findings of one file. Code that another file had at the baseline may be half way
 * through a move, so whether it is a second copy is left for the stop to say.
 */
async function newFindings(
  context: Context,
  session: Session,
  path: string,
  content: Content,
  onlySecrets: boolean,
): Promise<Finding[]> {
  const { repo, store } = context;
  const { baseline } = session;
  const [{ runStaticGates }, { policyOf }] = await Promise.all([
    import("../pipeline/static-gates.ts"),
    import("./session-policy.ts"),
  ]);
  const { policy } = await policyOf(session, true);
  // A test that leaves this file may arrive in another with the next edit, so integrity waits for
  // the stop.
  const options = { onlySecrets, gates: ["security"] as const };
  const alone = {
    ...workTreeChange(repo, [path], [baselineReference(repo, store, baseline)]),
    read: () => content,
  };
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
async function newBreaches(
  { repo, store }: Context,
  session: Session,
  path: string,
): Promise<Finding[]> {
  const { policy } = await (await import("./session-policy.ts")).policyOf(session, true);
  if (!policy.config.architecture) return [];
  const [{ runStaticGates }, { turnOf }] = await Promise.all([
    import("../pipeline/static-gates.ts"),
    import("./turn-change.ts"),
  ]);
  const { findings } = await runStaticGates(
    { ...turnOf(repo, store, session).change, branches: [] },
    policy,
    {
      repo,
      gates: ["architecture"],
      isMidTurn: true,
    },
  );
  return findings.filter(({ file, severity }) => file === path && severity === "block");
}

function replacementsOf({
  tool_input: input,
}: HookEvent): { old_string?: string; new_string?: string; replace_all?: boolean }[] {
  return input?.edits ?? (input ? [input] : []);
}

function textAfterEdit(event: HookEvent, before: string): string {
  let text = event.tool_input?.content ?? before;
  for (const {
    old_string: old = "",
    new_string: fresh,
    replace_all: isEverywhere,
  } of replacementsOf(event)) {
    if (fresh === undefined) continue;
    const target = old.replaceAll("\r\n", "\n");
    // The client matches more loosely than this, so text that finds no place here may still land in
    // the file.
    if (!target || !text.includes(target)) text += `${text && "\n"}${fresh}`;
    else
      text = isEverywhere
        ? text.replaceAll(target, () => fresh)
        : text.replace(target, () => fresh);
  }
  return text;
}

export async function onBeforeEdit(context: Context): Promise<Reply> {
  const { event, repo, store } = context;
  const path = editedPath(context);
  if (!path) return {};
  const before = textOf(readEntry(repo, path).content()) ?? "";
  const after = contentOfText(textAfterEdit(event, before));
  const text = textOf(after) ?? "";
  const added = findSecrets(text).filter(
    ({ provider, start, end }) => provider && !before.includes(text.slice(start, end)),
  );
  if (added.length === 0) return {};

  const found = await newFindings(
    context,
    sessionUnderWay(repo, store, event.session_id).session,
    path,
    after,
    true,
  );
  const secrets = found.filter(({ span }) => added.some(({ start }) => start === span.start));
  if (secrets.length === 0) return {};
  await noteAnySecrets(context, secrets, true);
  return {
    block: feedback(
      `notyet refused this write: it would put a secret into ${plain(path)}, which git tracks.`,
      secrets,
      launcherOf(repo),
    ),
  };
}

async function noteAnySecrets(
  context: Context,
  findings: Finding[],
  refused: boolean,
): Promise<void> {
  if (findings.some(({ secret }) => secret))
    (await import("./rotation.ts")).noteSecrets(context, findings, { refused });
}

export async function onAfterEdit(context: Context): Promise<Reply> {
  const { event, repo, store } = context;
  const path = editedPath(context);
  if (!path) return {};
  const entry = readEntry(repo, path);
  const { session, isStored } = sessionUnderWay(repo, store, event.session_id);
  if (!isStored || !session.turnIsOpen) saveSession(store, { ...session, turnIsOpen: true });
  recordWrite(repo, store, event.session_id, session.baseline, path, entry.id);

  const findings = [
    ...(await newFindings(context, session, path, entry.content(), false)),
    ...(await newBreaches(context, session, path)),
  ];
  await noteAnySecrets(context, findings, false);
  if (findings.length === 0 || event.permission_mode === "plan") return {};
  const opening = `notyet: the edit was made, but ${plain(path)} now has ${count(findings.length, "finding")} that will block your stop.`;
  return { block: feedback(opening, findings, launcherOf(repo)) };
}
