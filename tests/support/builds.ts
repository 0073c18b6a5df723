import { join } from "node:path";
import { CHECKOUT } from "./scratch.ts";

export const BINARY = join(CHECKOUT, "dist/notyet");

export const BUILD = { name: "binary", command: [BINARY], env: {} };
