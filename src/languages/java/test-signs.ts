import type { TestSigns } from "../contract/test-rigs.ts";

const NEVER = /$^/;
export const testSigns: TestSigns = {
  probe: NEVER,
  mock: NEVER,
  snapshotFile: NEVER,
  runner: NEVER,
  suiteFile: NEVER,
};
