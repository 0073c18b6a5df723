import type { Framework } from "../contract/tests.ts";

export const goTests: Framework = {
  kinds: { call: "identifier", list: "identifier", literal: [], memberName: [] },
  testsIn: () => [],
  claimsIn: () => [],
  swallows: () => false,
};
