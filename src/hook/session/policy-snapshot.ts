import { BUILD_ID } from "../../../generated/build-id.ts";
import { type GateFiles, workingGateFiles } from "../../change/gate-files.ts";
import { describeFailure } from "../../model/failure.ts";
import type { Repo } from "../../system/git/repo.ts";
import { policyFilesOf, type Start } from "./record.ts";

type Snapshot = Omit<Start, "baseline" | "goal">;

const isSame = (a: GateFiles, b: GateFiles): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A broken policy is reported, and the last sound one stays in force. */
async function readSnapshot(repo: Repo, previous: Start | undefined): Promise<Snapshot> {
  const ruleDirs = previous?.ruleDirs ?? [];
  const gateFiles = workingGateFiles(repo, ruleDirs);
  const sound: Snapshot = {
    gateFiles,
    ruleDirs,
    policyFiles: undefined,
    policyError: undefined,
    parsed: undefined,
  };
  if (
    previous?.parsed?.build === BUILD_ID &&
    !previous.policyError &&
    isSame(gateFiles, policyFilesOf(previous))
  )
    return { ...sound, parsed: previous.parsed };
  const { loadPolicy } = await import("../../config/policy.ts");
  const read = (folders: string[]): GateFiles => {
    sound.ruleDirs = folders;
    sound.gateFiles = workingGateFiles(repo, folders);
    return sound.gateFiles;
  };
  try {
    const { config } = await loadPolicy(read);
    return { ...sound, parsed: { build: BUILD_ID, config } };
  } catch (error) {
    return {
      ...sound,
      policyFiles: previous ? policyFilesOf(previous) : {},
      policyError: describeFailure(error),
    };
  }
}

/** Reads the policy as the user has it now. */
export async function snapshotPolicy(repo: Repo, previous: Start | undefined): Promise<Snapshot> {
  const snapshot = await readSnapshot(repo, previous);
  if (snapshot.parsed && snapshot.parsed === previous?.parsed)
    return { ...snapshot, holdsSecret: previous.holdsSecret };
  const { holdsSecret } = await import("../../secrets/given.ts");
  const texts = [snapshot.gateFiles, snapshot.policyFiles ?? {}].flatMap(Object.values);
  return { ...snapshot, holdsSecret: texts.some(holdsSecret) || undefined };
}
