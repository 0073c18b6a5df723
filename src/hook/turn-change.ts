import { editsBetween, workingGateFiles } from "../change/gate-files.ts";
import { workTreeChange } from "../change/scopes.ts";
import { filesOfTurn, type TurnFiles } from "../change/turn.ts";
import { type Change, textOf } from "../model/change.ts";
import { digest } from "../system/digest.ts";
import type { Repo } from "../system/repo.ts";
import type { Store } from "../system/store.ts";
import { carriedInto } from "./open-findings.ts";
import type { Session } from "./session.ts";

export interface Turn extends Pick<TurnFiles, "history" | "digest"> {
  change: Change;
  isEmpty: boolean;
}

export function turnOf(repo: Repo, store: Store, session: Session): Turn {
  const files = filesOfTurn(repo, store, session.baseline, session.id);
  const [baseline, ...foreign] = files.references;
  const cameFromElsewhere = (path: string, text: string | undefined): boolean =>
    foreign.some((tree) => textOf(tree([path]).get(path)) === text) && textOf(baseline?.([path]).get(path)) !== text;
  const edits = editsBetween(session.gateFiles, workingGateFiles(repo, session.ruleDirs));
  const gateFileEdits = edits.filter(({ path, after }) => !cameFromElsewhere(path, after));
  const isEmpty = files.paths.length + gateFileEdits.length === 0;
  const carried = isEmpty ? [] : carriedInto(store, session);
  return {
    change: { ...workTreeChange(repo, files.paths, files.references), gateFileEdits, ownsNewConfig: true, carried },
    history: files.history,
    digest: digest(files.digest + JSON.stringify(gateFileEdits)),
    isEmpty,
  };
}
