import { testTheLoop } from "./loop.ts";

testTheLoop("gemini");
