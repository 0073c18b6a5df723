import type { Snapshot, TestRigs } from "../contract/test-rigs.ts";
import { mocksIn, moduleParts } from "./mocks.ts";

/** Syrupy's format, in which a value's lines are indented and so cannot pass for a marker. */
const SNAPSHOT = /^\uFEFF?# name: (.*)\r?\n((?:(?!# ---).*\r?\n)*)/dgm;

async function snapshotsIn(text: string): Promise<Snapshot[]> {
  return [...text.matchAll(SNAPSHOT)].map(({ 1: title = "", indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return { title, start, end };
  });
}

export const pythonRigs: TestRigs = {
  mocksIn,
  moduleParts,
  loadedBy: () => undefined,
  aboutCalls: /^assert_\w*(?:call|await)|^(?:call|await)(?:ed|_args|_args_list|_count)$|_calls$/,
  snapshotsIn,
  testOfSnapshots: (path) => path.replace(/__snapshots__\/([^/]+)\.ambr$/, "$1.py"),
};
