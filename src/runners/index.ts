export { suitesOf } from "./find.ts";
export { testFilesOf, testsReaching } from "./reach.ts";
export { launchOfFiles, ownFlags, runTests } from "./run.ts";
export type { Suite } from "./suite.ts";
