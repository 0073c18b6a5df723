import { testTheLoop } from "./loop.ts";

testTheLoop("opencode");
