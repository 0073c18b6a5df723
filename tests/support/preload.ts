import { afterAll, setDefaultTimeout } from "bun:test";
import { rmSync } from "node:fs";
import { SCRATCH } from "./scratch.ts";

setDefaultTimeout(120_000);
afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }));
