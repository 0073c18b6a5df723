import type { Framework } from "../contract/tests.ts";

export const javaTests: Framework = {
  kinds: { call: "identifier", list: "identifier", literal: [], memberName: [] },
  testsIn: () => [],
  claimsIn: () => [],
  swallows: () => false,
};
