import type { TestRigs } from "../contract/test-rigs.ts";

export const javaRigs = {} as TestRigs;
