import type { TestRigs } from "../contract/test-rigs.ts";

export const goRigs = {} as TestRigs;
