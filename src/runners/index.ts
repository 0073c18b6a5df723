export { suitesOf } from "./find.ts";
export { testsReaching } from "./reach.ts";
export { ownFlags, runTests } from "./run.ts";
export type { Suite } from "./suite.ts";
