import { isTestFile } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { textOf } from "../../../model/change.ts";
import type { FileResult } from "../../findings.ts";
import type { GateContext } from "../../gate.ts";
import { mayLoseGuard } from "./suspicion.ts";

/** Loads the analysis only for a change whose text shows that a guard may have gone. */
export async function checkGuards(context: GateContext): Promise<FileResult | undefined> {
  const { change, repo, policy } = context;
  const [baseline] = change.references;
  const paths = context.paths.filter((path) => holdsCode(path) && !isTestFile(path));
  if (!repo || !baseline || paths.length === 0 || policy.config.rules["guard-removed"] === "off")
    return undefined;
  const earlier = baseline(paths);
  const { guards } = policy.config.security.auth;
  const suspects = paths.filter((path) =>
    mayLoseGuard(path, textOf(earlier.get(path)) ?? "", textOf(change.read(path)) ?? "", guards),
  );
  return suspects.length > 0
    ? (await import("./removed.ts")).removedGuards(repo, context, paths, suspects)
    : undefined;
}
