import type { TestSigns } from "../contract/test-rigs.ts";

export const testSigns: TestSigns = {
  probe: /"(?:org\.junit|org\.testng|junit|surefire\.|org\.gradle\.test|test(?:ing)?")/,
  runner:
    /\b(?:mvn[wd]?\b.* (?:test|verify|package|install)|gradlew?\b.*[ :](?:test|check|build))\b/,
  suiteFile:
    /(?:^|\/)src\/(?:test|it|\w+Test)\/(?:.*\/)?(?:Test\w*|\w*(?:Tests?|TestCase|IT))\.java$/,
};
