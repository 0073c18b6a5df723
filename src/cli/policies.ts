import { committedGateFiles, workingGateFiles } from "../change/gate-files.ts";
import { loadPolicy, type Policy, readPolicy } from "../config/policy.ts";
import { Failure } from "../model/failure.ts";
import { findRepo, type Repo } from "../system/git/repo.ts";

export function workingPolicy(repo: Repo): Promise<Policy> {
  return loadPolicy((folders) => workingGateFiles(repo, folders));
}

export async function committedPolicy(repo: Repo, commit: string): Promise<Policy> {
  try {
    return await loadPolicy((folders) => committedGateFiles(repo, commit, folders));
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.kind, `at the merge base ${commit.slice(0, 10)}, ${error.message}`)
      : error;
  }
}

/** Rules can be read anywhere; outside a repository they have their own severities. */
export async function policyHere(): Promise<Policy> {
  try {
    return await workingPolicy(findRepo(process.cwd()));
  } catch (error) {
    if (error instanceof Failure && (error.kind === "not-a-repo" || error.kind === "no-git"))
      return readPolicy({});
    throw error;
  }
}
