import { resolve } from "node:path";
import { recordWrite } from "../../change/authorship.ts";
import { readEntry } from "../../change/work-tree.ts";
import type { Edit, FileEdit, Reply } from "../../clients/events.ts";
import { textOf } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { belongsToProject } from "../../model/layout.ts";
import { feedback } from "../../report/feedback.ts";
import { count, plain } from "../../report/plain.ts";
import { findSecrets } from "../../secrets/find.ts";
import { pathInRepo } from "../../system/git/repo.ts";
import { launcherOf } from "../../system/launcher.ts";
import { contentOfText } from "../../system/storage/files.ts";
import type { Context } from "../context.ts";
import { saveSession, sessionUnderWay } from "../session/record.ts";
import { newBreaches, newFaults } from "../turn/edit-findings.ts";

/**
 * The edited files that are the project's, by their paths in the repository. Whether git ignores
 * one is asked only once it has a finding.
 */
function projectFiles({ event, repo }: Context<Edit>): FileEdit[] {
  return event.files.flatMap((file) => {
    const path = pathInRepo(repo, resolve(event.cwd, file.path));
    return path && belongsToProject(path) && !path.startsWith(".git/") ? [{ ...file, path }] : [];
  });
}

const filesOf = (findings: Finding[]): string[] => [...new Set(findings.map(({ file }) => file))];

async function noteAnySecrets(
  context: Context,
  findings: Finding[],
  refused: boolean,
): Promise<void> {
  if (findings.some(({ secret }) => secret))
    (await import("../turn/exposed-secrets.ts")).noteSecrets(context, findings, { refused });
}

async function secretsAddedBy(context: Context, { path, textAfter }: FileEdit): Promise<Finding[]> {
  const { event, repo, store } = context;
  const before = textOf(readEntry(repo, path).content()) ?? "";
  const after = contentOfText(textAfter(before));
  const text = textOf(after) ?? "";
  const added = findSecrets(text).filter(
    ({ provider, start, end }) => provider && !before.includes(text.slice(start, end)),
  );
  if (added.length === 0) return [];
  const { session } = sessionUnderWay(repo, store, event.conversation);
  const found = await newFaults(context, session, path, after, true);
  return found.filter(({ span }) => added.some(({ start }) => start === span.start));
}

export async function onBeforeEdit(context: Context<Edit>): Promise<Reply> {
  if (!context.client.abilities.refusesEdits) return {};
  const secrets: Finding[] = [];
  for (const file of projectFiles(context)) secrets.push(...(await secretsAddedBy(context, file)));
  if (secrets.length === 0) return {};
  await noteAnySecrets(context, secrets, true);
  const files = filesOf(secrets).map(plain).join(", ");
  const harm = `it would put a secret into ${files}, which git tracks`;
  const opening = `notyet refused this write: ${harm}.`;
  return { block: feedback(opening, secrets, launcherOf(context.repo)) };
}

export async function onAfterEdit(context: Context<Edit>): Promise<Reply> {
  const { client, event, repo, store } = context;
  const edited = projectFiles(context).map(({ path }) => ({ path, entry: readEntry(repo, path) }));
  if (edited.length === 0) return {};
  const { session, isStored } = sessionUnderWay(repo, store, event.conversation);
  if (!isStored || !session.turnIsOpen) saveSession(store, { ...session, turnIsOpen: true });
  for (const { path, entry } of edited)
    recordWrite(repo, store, event.conversation, session.baseline, path, entry.id);

  const findings: Finding[] = [];
  for (const { path, entry } of edited)
    findings.push(
      ...(await newFaults(context, session, path, entry.content(), false)),
      ...(await newBreaches(context, session, path)),
    );
  await noteAnySecrets(context, findings, false);
  if (findings.length === 0 || event.isPlanning || !client.abilities.relaysEditFeedback) return {};
  const files = filesOf(findings).map(plain);
  const opening =
    `notyet: the edit was made, but ${files.join(", ")} now ${files.length > 1 ? "have" : "has"} ` +
    `${count(findings.length, "finding")} that will block your stop.`;
  return { block: feedback(opening, findings, launcherOf(repo)) };
}
