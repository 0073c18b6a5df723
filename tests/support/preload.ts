import { afterAll } from "bun:test";
import { rmSync } from "node:fs";
import { SCRATCH } from "./scratch.ts";

afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }));
