import { regex } from "../../model/regex.ts";
import type { TestSigns } from "../contract/test-rigs.ts";

export const testSigns: TestSigns = {
  probe: regex`
    ["'\x60]test(?:ing)?["'\x60]|VITEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.TEST(?:ING)?\b
    |typeof (?:\w+\.)?(?:jest|vi|describe)\b|\b(?:is|in|IS_|IN_)(?:Test|TEST)
  `,
  mock: /[mM]ock|spyOn|stub/,
  snapshotFile: /\.[cm]?[jt]sx?\.snap$/,
  runner: regex`
    \b(?:vitest|jest|_?mocha|ava|tape?|uvu|jasmine|karma|borp|playwright test|cypress run
    |(?:bun|deno|ng|react-scripts) test)(?![\w.-])|\b(?:node|tsx)\b.* --test\b
    |\b(?:npm|pnpm|yarn|bun|turbo|lerna)(?: run| -\S+)* test\b
  `,
  suiteFile: /(?:[._-](?:test|spec|cy)|(?:^|\/)(?:__tests__|test)\/[^/]+)\.[cm]?[jt]sx?$/,
};
