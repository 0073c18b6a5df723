import { committedGateFiles, workingGateFiles } from "../change/gate-files.ts";
import { type Policy, readPolicy } from "../config/policy.ts";
import { Failure } from "../model/failure.ts";
import { findRepo, type Repo } from "../system/repo.ts";

export function workingPolicy(repo: Repo): Policy {
  return readPolicy(workingGateFiles(repo, []));
}

export function committedPolicy(repo: Repo, commit: string): Policy {
  try {
    return readPolicy(committedGateFiles(repo, commit, []));
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.kind, `at the merge base ${commit.slice(0, 10)}, ${error.message}`)
      : error;
  }
}

/** Rules can be read anywhere; outside a repository they have their own severities. */
export function policyHere(): Policy {
  try {
    return workingPolicy(findRepo(process.cwd()));
  } catch (error) {
    if (error instanceof Failure && (error.kind === "not-a-repo" || error.kind === "no-git")) return readPolicy({});
    throw error;
  }
}
