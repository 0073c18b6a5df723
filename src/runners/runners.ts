import { bun } from "./bun.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { node } from "./node.ts";
import { pytest } from "./pytest.ts";
import type { Runner, Suite } from "./suite.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: Record<Suite["runner"], Runner> = {
  vitest,
  jest,
  mocha,
  node,
  bun,
  pytest,
  unittest,
};
