import type { TestSigns } from "../contract/test-rigs.ts";

export const testSigns: TestSigns = {
  probe: /\.Testing\(\)|"[-.]?test(?:ing|\.\w*)?"/,
  runner: /\b(?:go test|gotestsum|ginkgo)\b/,
  suiteFile: /_test\.go$/,
};
