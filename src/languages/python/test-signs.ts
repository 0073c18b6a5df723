import type { TestSigns } from "../contract/test-rigs.ts";

export const testSigns: TestSigns = {
  probe: /["'](?:test|testing|pytest|unittest)["']|PYTEST_|TESTING|\.testing\b|\bi[sn]_test/i,
  mock: /patch|setattr/,
  snapshotFile: /\.ambr$/,
  runner: /\b(?:py\.?test|unittest|nose2|tox|nox|(?:manage\.py|django(?:-admin)?) test)\b/,
  suiteFile: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/,
};
