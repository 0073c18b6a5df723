import { wholeRepo } from "../change/scopes.ts";
import { holdsCode } from "../languages/scripts.ts";
import { Failure } from "../model/failure.ts";
import { runStaticGates } from "../pipeline/static-gates.ts";
import type { Repo } from "../system/git/repo.ts";
import { progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";

/** With fewer, the first stop is quick anyway. */
const MANY_FILES = 50;
const LONGEST_MS = 60_000;

/** Learns which sinks depend on which files, which the first stop would otherwise wait for. */
export async function scanOnce(repo: Repo): Promise<void> {
  const change = wholeRepo(repo);
  const paths = change.paths.filter(holdsCode);
  if (paths.length < MANY_FILES) return;
  progress(`Reading ${paths.length} source files once, so that the first stop need not.`);
  try {
    const options = { repo, gates: ["security"], deadline: Date.now() + LONGEST_MS };
    await runStaticGates({ ...change, paths }, await workingPolicy(repo), options);
  } catch (error) {
    // The install is done. What failed here is told by `init` itself, or by the first check.
    if (!(error instanceof Failure)) throw error;
  }
}
